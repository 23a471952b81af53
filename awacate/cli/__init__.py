"""The command line. Commands import what they need when they run, so `--help` is instant."""

from .main import main

__all__ = ["main"]
