"""The model file: one zip with `manifest.json`, `state.json` and `.npy` arrays. No pickle."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import numpy as np

from awacate.components import registry
from awacate.components.component import components_in
from awacate.components.options import without_files
from awacate.errors import AwacateError, ConfigError, ModelError
from awacate.runtime.files import Kind, replacing, start_of
from awacate.runtime.memory import MB, given_budget
from awacate.system.config.settings import Settings

from .migrations import MIGRATIONS
from .plain_data import flatten, restore
from .state import ModelState

FORMAT = 2
_WORKING_SPACE = 220 * MB
"""For the kernels, the batches in hand and the pretrained identifier."""
_MANIFEST, _STATE = "manifest.json", "state.json"
_ZIP_HEADER_SIZE = 30
_OPENING = b'manifest.json{\n "format": "awacate-model"'
"""What follows the first member's header."""


class Contents(NamedTuple):
    settings: Settings
    labels: list[str]
    multi_label: bool
    languages: dict[str, int]
    state: ModelState


def write(path: Path, contents: Contents) -> None:
    settings = attrs.evolve(contents.settings, evaluator=None, memory=None)
    entries = {registry.entry_of(type(component)) for component in components_in(settings)}
    manifest = {
        "format": "awacate-model",
        "format_version": FORMAT,
        "labels": contents.labels,
        "multi_label": contents.multi_label,
        "languages": contents.languages,
        "config": settings.to_table(qualified=True),
        "components": [
            {"kind": e.kind, "name": e.name, "package": e.package, "version": e.version}
            for e in sorted(entries, key=lambda entry: (entry.kind, entry.name, entry.package))
        ],
    }
    tree, arrays = flatten(contents.state)
    # A ZipInfo has a fixed date, so the same model always gives the same bytes.
    with replacing(path, MODEL) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest, indent=1))
        archive.writestr(zipfile.ZipInfo(_STATE), json.dumps(tree))
        for number, array in enumerate(arrays):
            with archive.open(
                zipfile.ZipInfo(f"arrays/{number}.npy"), "w", force_zip64=True
            ) as out:
                np.lib.format.write_array(out, array, allow_pickle=False)


@contextmanager
def reading(path: Path) -> Iterator[Contents]:
    """The file's contents. An error in the `with` block also counts as damage to the file."""
    if (allowed := given_budget()) and path.is_file():
        allowed.require(path.stat().st_size * 3 // 2 + _WORKING_SPACE, f"using {path}")
    try:
        with _open(path) as archive:
            manifest = _manifest(path, archive)
            tree, read_array = json.loads(archive.read(_STATE)), _array_reader(archive)
            with without_files():
                if migration := MIGRATIONS.get(manifest["format_version"]):
                    settings, state = migration(manifest, restore(tree, read_array))
                else:
                    settings = Settings.from_table(manifest["config"])
                    state = restore(tree, read_array)
        facts = manifest["labels"], manifest["multi_label"], manifest["languages"]
        yield Contents(settings, *facts, state)
    except ConfigError as error:
        raise ModelError(f"{path} has a setting that cannot be used here: {error}") from error
    except AwacateError:
        raise
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(ValueError, LookupError, TypeError, AttributeError),
    ) as error:
        raise ModelError(_damaged(path, error)) from error


def is_model(path: Path) -> bool:
    """Whether a file starts or ends as a model does. One that is damaged still does either."""
    start = start_of(path, _ZIP_HEADER_SIZE + len(_OPENING))
    opening = start[_ZIP_HEADER_SIZE:]
    if opening == _OPENING or (start.startswith(b"PK\3\4") and _OPENING.startswith(opening)):
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            # The members of a model that lies inside a tar do not start the file.
            starts_file = any(member.header_offset == 0 for member in archive.infolist())
            return starts_file and {_MANIFEST, _STATE, "arrays/0.npy"} <= set(archive.namelist())
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False


MODEL = Kind("an Awacate model", is_model)


def _open(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except OSError as error:
        raise ModelError(
            f"cannot open the model {path}: {error.strerror}. `Model.save()` makes one."
        ) from None
    except zipfile.BadZipFile:
        message = _damaged(path, "it is cut short") if is_model(path) else _foreign(path)
        raise ModelError(message) from None


def _manifest(path: Path, archive: zipfile.ZipFile) -> dict[str, Any]:
    if _MANIFEST not in archive.namelist() and not is_model(path):
        raise ModelError(_foreign(path))
    # Models are stored as they are. Even zipped again they shrink little, unlike a zip bomb.
    if sum(info.file_size for info in archive.infolist()) > 100 * path.stat().st_size:
        raise ValueError("it claims to hold far more than it can")
    manifest = json.loads(archive.read(_MANIFEST))
    if not isinstance(manifest, dict) or manifest.get("format") != "awacate-model":
        raise ModelError(_foreign(path))
    if manifest["format_version"] not in (FORMAT, *MIGRATIONS):
        raise ModelError(
            f"{path} has the model format version {manifest['format_version']}, and this Awacate "
            f"reads up to version {FORMAT}. Upgrade Awacate."
        )
    return manifest


def _array_reader(archive: zipfile.ZipFile) -> Callable[[int], Any]:
    def read(number: int) -> Any:
        with archive.open(f"arrays/{number}.npy") as file:
            try:
                array = np.lib.format.read_array(file, allow_pickle=False)
            except MemoryError:
                raise ValueError("an array is larger than the memory here") from None
            except Exception as error:  # numpy parses the header as Python, with all its errors.
                raise ValueError(f"array {number} cannot be read") from error
            if file.read(1):  # Reaching the end is also what checks the checksum.
                raise ValueError("an array is longer than its header says")
        return array

    return read


def _foreign(path: Path) -> str:
    return f"{path} is not an Awacate model. Give the file that `Model.save()` wrote."


def _damaged(path: Path, reason: object) -> str:
    return f"the model {path} is damaged ({reason}). Copy it again, or train it again."
