"""Learn from labelled documents in any mix of languages, and file new ones.

The names in `__init__.pyi` are imported on first use, so `import awacate` costs next to nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
