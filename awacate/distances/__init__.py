"""Distances between a text and frequency profiles, for the `profile` learner and identifiers."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
