"""Learners fit classes to rows of features. The built-in ones are made to be subclassed."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
