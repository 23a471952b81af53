"""Finds a pretrained model, on the Hugging Face hub or in a folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from awacate import PluginError


def source_of(model: str) -> str:
    """A folder's absolute path, or else a name on the hub."""
    if (folder := Path(model).expanduser()).is_dir():
        return str(folder.resolve())
    if folder.is_absolute() or model.startswith("."):
        raise PluginError(f"there is no folder {model}. Give one, or a name on the hub.")
    return model


def revision_of(model: str, revision: str) -> tuple[str, str]:
    """Where a model is, and its commit, or the checksum of its files if it is a folder."""
    if (folder := Path(source_of(model))).is_absolute():
        return str(folder), checksum(folder)
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    with loading(model):
        try:
            file = hf_hub_download(model, "config.json", revision=revision)
        except EntryNotFoundError:  # A static model has no transformer to configure.
            file = hf_hub_download(model, "modules.json", revision=revision)
    return model, Path(file).parent.name


def checksum(folder: Path) -> str:
    total = hashlib.sha256()
    for path in sorted(p for p in folder.rglob("*") if p.suffix in (".json", ".safetensors")):
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{total.hexdigest()}"


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Keeps transformers' own reports off the terminal, and names the model in any error."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    try:
        yield
    except PluginError:
        raise
    except Exception as error:
        raise PluginError(
            f"cannot load the pretrained model {model!r}: {str(error).partition(chr(10))[0]}. "
            "Check its name and the network, or set the option `model` to a folder."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
