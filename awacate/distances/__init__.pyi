from .base import Distance as Distance
from .cavnar_trenkle import OutOfPlace as OutOfPlace
from .chi2 import ChiSquareDistance as ChiSquareDistance
from .likelihood import Beesley as Beesley
from .likelihood import KullbackLeibler as KullbackLeibler
from .presence import Presence as Presence
