from .auto import AutoDecomposer as AutoDecomposer
from .base import Decomposer as Decomposer
from .ecoc import ECOC as ECOC
from .one_to_all import OneToAll as OneToAll
from .pairwise import Pairwise as Pairwise
from .tree import Tree as Tree
