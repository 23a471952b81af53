"""The HTTP service and its page. They need the extra `serve`."""

from .app import create_app
from .guards import Limits

__all__ = ["Limits", "create_app"]
