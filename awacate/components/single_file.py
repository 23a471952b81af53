"""Plugins that are one Python file, in no package."""

import importlib.util
import sys
import traceback
from pathlib import Path

import cloudpickle

from awacate.errors import PluginError

from . import hooks
from .options import files_read

loaded: list[Path] = []
"""The files loaded so far, for worker processes to load too."""


def load_file(path: Path) -> None:
    """Run a file. Its named components and its hook implementations become available."""
    path = path.resolve()
    if path in loaded:
        return
    name = f"awacate_single_file_{len(loaded)}"
    specification = importlib.util.spec_from_file_location(name, path)
    if specification is None or specification.loader is None:
        raise PluginError(f"{path} is not a Python file. Its name must end in .py.")
    module = sys.modules[name] = importlib.util.module_from_spec(specification)
    try:
        specification.loader.exec_module(module)
        hooks.manager().register(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise PluginError(
            f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
        ) from error
    cloudpickle.register_pickle_by_value(module)  # A cluster's workers do not have the file.
    loaded.append(path)
    files_read.add(path)
