"""Classifiers see whole documents and their labels, and give each label a score."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
