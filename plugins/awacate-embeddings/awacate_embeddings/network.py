"""A pretrained encoder with a linear head, and the plain data that it is saved as."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from awacate import Array, State

from .hub import loading
from .running import attention_for, device, unpadded_batches

_NAMES_CODE = ("implementation", "quantization", "auto_map", "_name_or_path")
"""Parts of the settings by which a config can have code fetched and run."""


class Network(torch.nn.Module):
    """Scores the mean of a text's token vectors."""

    def __init__(self, encoder: Any, labels: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = torch.nn.Linear(encoder.config.hidden_size, labels)
        torch.nn.init.zeros_(self.head.weight)

    @classmethod
    def pretrained(cls, model: str, revision: str, labels: int) -> "Network":
        with loading(model):
            from transformers import AutoConfig

            config = AutoConfig.from_pretrained(model, revision=revision, trust_remote_code=False)
            options = {"revision": revision, "use_safetensors": True, "dtype": torch.float32}
            return cls(_encoder(model, config.to_json_string(use_diff=False), **options), labels)

    @classmethod
    def restored(cls, state: State, dtype: torch.dtype) -> "Network":
        weights = {name: torch.tensor(own, dtype=dtype) for name, own in state["encoder"].items()}
        with loading("in the model file"):
            options = {"dtype": dtype, "attn_implementation": attention_for(dtype)}
            encoder = _encoder(None, state["config"], state_dict=weights, **options)
        network = cls(encoder, len(state["head"]["bias"]))
        network.head.load_state_dict({k: torch.tensor(v) for k, v in state["head"].items()})
        return network

    def saved(self) -> State:
        """The encoder's weights are in half precision, which halves the file."""

        def arrays(module: torch.nn.Module, dtype: torch.dtype) -> dict[str, Array]:
            return {k: v.to("cpu", dtype).numpy() for k, v in module.state_dict().items()}

        return {
            "config": json.dumps(_settings(self.encoder.config.to_json_string(use_diff=False))),
            "encoder": arrays(self.encoder, torch.float16),
            "head": arrays(self.head, torch.float32),
        }

    def forward(self, texts: Sequence[Array]) -> torch.Tensor:
        """The logits of texts, given as the ids of their tokens."""
        rows = [torch.tensor(own, dtype=torch.long) for own in texts]
        padding = getattr(self.encoder.config, "pad_token_id", None) or 0
        ids = pad_sequence(rows, batch_first=True, padding_value=padding).to(device())
        mask = pad_sequence(list(map(torch.ones_like, rows)), batch_first=True).to(device())
        vectors = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        with torch.autocast(device().type, enabled=False):
            means = (vectors * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
            logits: torch.Tensor = self.head(means)
        return logits

    def score(self, texts: Sequence[Array]) -> Array:
        scores = np.empty((len(texts), self.head.out_features))
        with torch.inference_mode():
            for numbers in unpadded_batches(list(map(len, texts))):
                scores[numbers] = self([texts[n] for n in numbers]).cpu().numpy()
        return scores


def _encoder(model: str | None, config: str, **options: Any) -> Any:
    """Made of transformers' own classes alone."""
    from transformers import MODEL_MAPPING, AutoConfig

    settings = AutoConfig.for_model(**_settings(config))
    return MODEL_MAPPING[type(settings)].from_pretrained(model, config=settings, **options)


def _settings(config: str) -> Any:
    def without_code(table: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in table.items() if not any(part in k for part in _NAMES_CODE)}

    return json.loads(config, object_hook=without_code)
