"""Finds, checks and runs a sentence-transformers model. None of its own code is ever run."""

import hashlib
import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from awacate import Array, PluginError

_CHARACTERS_PER_TOKEN = 16
"""More than any tokeniser's mean, so cutting a text there only spares work."""


def revision_of(model: str, revision: str) -> tuple[str, str]:
    """Where a model is, and its commit, or the checksum of its files if it is a folder."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return str(folder.resolve()), _checksum(folder)
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    with _blaming(model):
        try:
            file = hf_hub_download(model, "config.json", revision=revision)
        except EntryNotFoundError:  # A static model has no transformer to configure.
            file = hf_hub_download(model, "modules.json", revision=revision)
    return model, Path(file).parent.name


class Encoder:
    def __init__(self, source: str, revision: str) -> None:
        self._model = _load(source, revision)
        # A tokeniser is not thread-safe, and PyTorch uses all the cores by itself.
        self._lock = threading.Lock()

    def __call__(self, texts: list[str]) -> Array:
        tokens = self._model.max_seq_length or 512  # Infinite, for a static model.
        length = min(_CHARACTERS_PER_TOKEN * tokens, sys.maxsize)
        openings = [text[:length].encode(errors="replace").decode() for text in texts]
        with self._lock:
            found = self._model.encode(openings, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(found)


def _load(source: str, revision: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    is_folder = Path(source).is_absolute()
    if is_folder and (not Path(source).is_dir() or _checksum(Path(source)) != revision):
        raise PluginError(
            f"the embedding model in {source} is missing, or is not the one that this was trained "
            "with. Put that one back, or train again."
        )
    with _blaming(source):
        _refuse_foreign_modules(source, None if is_folder else revision)
        options = {"trust_remote_code": False, "model_kwargs": {"use_safetensors": True}}
        return SentenceTransformer(source, revision=None if is_folder else revision, **options)


def _refuse_foreign_modules(source: str, revision: str | None) -> None:
    """A model lists the classes that it is made of, and sentence-transformers imports them."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        listing = (
            hf_hub_download(source, "modules.json", revision=revision)
            if revision
            else f"{source}/modules.json"
        )
        modules = json.loads(Path(listing).read_bytes())
    except (EntryNotFoundError, FileNotFoundError):  # A plain transformer, which gets mean pooling.
        return
    for module in modules:
        if not module["type"].startswith("sentence_transformers."):
            raise ValueError(f"it would run the code of {module['type']}")


def _checksum(folder: Path) -> str:
    total = hashlib.sha256()
    for path in sorted(p for p in folder.rglob("*") if p.suffix in (".json", ".safetensors")):
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{total.hexdigest()}"


@contextmanager
def _blaming(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise PluginError(
            f"cannot load the embedding model {model!r}: {str(error).partition(chr(10))[0]}. Check "
            "its name and the network, or set processor.model to a folder."
        ) from error
