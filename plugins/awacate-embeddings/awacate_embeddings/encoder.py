"""Finds, checks and runs a sentence-transformers model. None of its own code is ever run."""

import hashlib
import json
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from awacate import Array, PluginError

_MOST_REMEMBERED = 50_000
_CHARACTERS_PER_TOKEN = 16
"""More than any tokeniser's mean, so cutting a text there only spares work."""
_lock = threading.Lock()
"""A tokeniser is not thread-safe, and PyTorch uses all the cores by itself."""


@lru_cache(maxsize=8)
def revision_of(model: str, revision: str) -> tuple[str, str]:
    """Where a model is, and its commit, or the checksum of its files if it is a folder."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return str(folder.resolve()), _checksum(folder)
    from huggingface_hub import hf_hub_download

    with _blaming(model):
        return model, Path(hf_hub_download(model, "config.json", revision=revision)).parent.name


def encoder(source: str, revision: str) -> "Encoder":
    with _lock:
        return _encoder(source, revision)


class Encoder:
    """Remembers its latest texts, as training and cross-validation meet each several times."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._vectors: OrderedDict[bytes, Array] = OrderedDict()

    def __call__(self, texts: list[str]) -> Array:
        length = _CHARACTERS_PER_TOKEN * (self._model.max_seq_length or 512)
        openings = [text[:length].encode(errors="replace") for text in texts]
        keys = [hashlib.blake2b(opening, digest_size=16).digest() for opening in openings]
        with _lock:
            new = {
                k: o.decode() for k, o in zip(keys, openings, strict=True) if k not in self._vectors
            }
            if new:
                found = self._model.encode(
                    [*new.values()], normalize_embeddings=True, show_progress_bar=False
                )
                self._vectors.update(zip(new, found, strict=True))
            vectors = np.array([self._vectors[key] for key in keys])
            while len(self._vectors) > _MOST_REMEMBERED:
                self._vectors.popitem(last=False)
        return vectors


@lru_cache(maxsize=2)
def _encoder(source: str, revision: str) -> Encoder:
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
        return Encoder(
            SentenceTransformer(source, revision=None if is_folder else revision, **options)
        )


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
