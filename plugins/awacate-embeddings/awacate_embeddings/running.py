"""How PyTorch is run: where, in what precision, and on which batches."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch

from awacate import Array
from awacate.runtime.threads import jobs

CHARACTERS_PER_TOKEN = 16
"""More than any tokeniser's mean, so cutting a text there only spares work."""
_TOKENS_IN_A_BATCH = 1024
_TOKENS_ON_A_GPU = 16384
_turn = threading.RLock()


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def dtype_for(precision: str) -> torch.dtype:
    """For `auto`, bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if precision != "auto":
        return torch.float32
    if device().type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has = torch.cpu.get_capabilities()
        is_native = device().type == "cpu" and any(
            has.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")
        )
    return torch.bfloat16 if is_native else torch.float32


def attention_for(dtype: torch.dtype) -> str | None:
    """On a processor, PyTorch's fused attention is the slower one in bfloat16."""
    return "eager" if dtype == torch.bfloat16 and device().type == "cpu" else None


@contextmanager
def using_torch() -> Iterator[None]:
    """One caller at a time, as each uses all the cores and PyTorch's one random generator."""
    with _turn:
        before = torch.get_num_threads()
        torch.set_num_threads(jobs())
        try:
            yield
        finally:
            torch.set_num_threads(before)


def opening(text: str, tokens: int) -> str:
    """At least a text's first tokens, without the lone surrogates that tokenisers refuse."""
    return text[: CHARACTERS_PER_TOKEN * tokens].encode(errors="replace").decode()


def unpadded_batches(lengths: Sequence[int]) -> Iterator[Array]:
    """The numbers of texts of equal length. Padding costs time, and changes a text's rounding."""
    tokens = _TOKENS_IN_A_BATCH if device().type == "cpu" else _TOKENS_ON_A_GPU
    order = np.argsort(lengths, kind="stable")
    distinct, starts = np.unique(np.take(lengths, order), return_index=True)
    for length, numbers in zip(distinct.tolist(), np.split(order, starts[1:]), strict=False):
        size = max(1, tokens // max(length, 1))
        yield from np.split(numbers, range(size, len(numbers), size))
