"""The standard library's CSV parser, with no limit on the length of a cell.

By default it refuses a long article, and `csv.field_size_limit` would lift that for the whole
program. The limit belongs to an instance of the `_csv` module, so we make one of our own.
"""

from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import _csv as csv
else:
    csv = module_from_spec(find_spec("_csv"))
    csv.__spec__.loader.exec_module(csv)

csv.field_size_limit(2**31 - 1)

__all__ = ["csv"]
