"""Checks and runs a sentence-transformers model. None of its own code is ever run."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch

from awacate import Array, PluginError

from .hub import checksum, loading
from .running import attention_for, dtype_for, opening, unpadded_batches, using_torch


class Encoder:
    def __init__(self, source: str, revision: str, precision: str) -> None:
        self._model = _load(source, revision, dtype_for(precision))
        self._is_static = self._model.max_seq_length == float("inf")
        if not self._is_static:
            self._model.to(dtype_for(precision))

    def __call__(self, texts: list[str]) -> Array:
        tokens = max(map(len, texts)) if self._is_static else self._model.max_seq_length or 512
        texts = [opening(text, tokens) for text in texts]
        with using_torch():  # A tokeniser is not thread-safe, either.
            if self._is_static:
                return _of_length_one(self._model.encode(texts, show_progress_bar=False))
            return _of_length_one(self._unpadded(texts))

    def _unpadded(self, texts: list[str]) -> Array:
        """What the model's `encode` gives, from one tokenising and with no work on padding."""
        prompt = self._model.prompts.get(self._model.default_prompt_name)
        features = self._model.preprocess(texts, prompt=prompt)
        is_token = features["attention_mask"].bool()
        by_token = {k: v for k, v in features.items() if getattr(v, "shape", 0) == is_token.shape}
        batches, found = list(unpadded_batches(is_token.sum(dim=1).tolist())), []
        with torch.inference_mode():
            for rows in batches:
                some = {k: v[rows][is_token[rows]].view(len(rows), -1) for k, v in by_token.items()}
                some = {name: own.to(self._model.device) for name, own in some.items()}
                found.append(self._model({**features, **some})["sentence_embedding"].float().cpu())
        return np.concatenate(found)[np.concatenate(batches).argsort()]


def _of_length_one(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12))


def _load(source: str, revision: str, dtype: torch.dtype) -> Any:
    is_folder = Path(source).is_absolute()
    if is_folder and (not Path(source).is_dir() or checksum(Path(source)) != revision):
        raise PluginError(
            f"the embedding model in {source} is missing, or is not the one that this was trained "
            "with. Put that one back, or train again."
        )
    with loading(source):
        from sentence_transformers import SentenceTransformer

        _refuse_foreign_modules(source, None if is_folder else revision)
        of_model = {"use_safetensors": True, "attn_implementation": attention_for(dtype)}
        options = {"trust_remote_code": False, "model_kwargs": of_model}
        return SentenceTransformer(
            source, revision=None if is_folder else revision, **options
        ).eval()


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
