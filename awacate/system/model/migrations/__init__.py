"""Opens the model files of earlier formats. Nothing outside this folder knows of them."""

from . import format_1

MIGRATIONS = {1: format_1.migrate}
"""By format: from a file's manifest and its plain data to today's settings and state."""
