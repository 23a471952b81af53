"""Made-up words, by which a model tells whether a stemmer still does what it did in training.

Models hold a hash of their stems, so a change here needs a new format version.
"""

from functools import cache
from itertools import product

_LATIN = "abcdefghijklmnopqrstuvwxyz'"
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýăąćĉčďđėęěğįıłńňőřśşšťũūůűųźżžșț"
_OTHER_SCRIPTS = (
    ("καλοπερ", 0x3AC, 0x3CE),
    ("переговор", 0x430, 0x45F),
    ("կառավար", 0x561, 0x586),
    ("פארשטאנד", 0x5D0, 0x5EA),
    ("استعمل", 0x621, 0x64A),
    ("सरकार", 0x93E, 0x94D),
    ("அரசாங்க", 0xBBE, 0xBCD),
)
"""A root, and the letters that may end a word."""
_BEGINNINGS = """anti arsen auto be com commun con contra de di dis emerg en ex extra ge gener hyper
    in inter intra ke later mem men meng mis multi non organ out over para past pen per post pre pro
    re semi sub super ter trans ultra un under univers ver"""
_ENDINGS = """a able ade ado age ak al ance ant ar aren ate atic ation azione cion dad e ed eko em
    ement en ence end ent er ern es est et etan eur euse ful heid heit hon hun i iai ible ic ico ida
    ier ig il in ing ion isch ise ism ist it ite ity ive ize ja keit kin la lar le ler less lich lig
    lijk lla ly ment mente na ne ness nya o ogist ogy on or os oso ous s sid ssa sta t te tik u um
    ung ur us uu val y ys ' 's"""


@cache
def probe_words() -> list[str]:
    endings, letters = _ENDINGS.split(), _LATIN + _ACCENTED
    parts = [
        product(["kalamer"], _LATIN, _LATIN, _LATIN),
        product(["bal", "tomin"], letters, ["", *letters]),
        product(["d", "polat"], endings, endings),
        product(_BEGINNINGS.split(), ["", "n"], endings),
    ]
    for root, first, last in _OTHER_SCRIPTS:
        own = ["", *root, *map(chr, range(first, last + 1))]
        parts += [product([root], own, own), product(own, own, [root])]
    return [word for part in parts for word in map("".join, part)]
