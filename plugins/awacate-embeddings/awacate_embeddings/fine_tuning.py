"""The training loop."""

import math
import time
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.random import Generator
from scipy.special import entr
from torch.nn import functional

from awacate import Array, Matrix
from awacate.components import hooks

from .network import Network
from .running import device, dtype_for

_HEAD_RATE = 20
"""Times the encoder's, as the head starts from nothing."""
_WARM_UP = 0.1
_BATCHES_SORTED_TOGETHER = 30
_STEPS_TO_TIME = 10
_FEWEST_STEPS_TO_JUDGE = 20
_SLOWEST_START = 150
_COLLAPSED = 0.98
"""Of the loss of always answering with the labels' frequencies."""


def batches(rows: Array, lengths: Array, size: int, rng: Generator) -> Iterator[Array]:
    """One pass in a random order. A batch's texts are about as long, to spare padding."""
    rows, span = rng.permutation(rows), size * _BATCHES_SORTED_TOGETHER
    for some in np.split(rows, range(span, len(rows), span)):
        own = np.split(some[np.argsort(lengths[some], kind="stable")], range(size, len(some), size))
        yield from (own[number] for number in rng.permutation(len(own)))


def fine_tune(
    network: Network,
    texts: Sequence[Array],
    y: Matrix,
    multi_label: bool,
    steps: list[Array],
    rate: float,
    precision: str,
) -> bool:
    """Take a step on each batch of rows. Returns false, and stops, if the run has collapsed."""
    network.to(device()).train()
    # Most of a multilingual model is its word vectors, of which a corpus shows few.
    network.encoder.get_input_embeddings().requires_grad_(False)
    trained = [own for own in network.encoder.parameters() if own.requires_grad]
    head = list(network.head.parameters())
    groups = [{"params": trained, "lr": rate}, {"params": head, "lr": _HEAD_RATE * rate}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    warm_up = math.ceil(_WARM_UP * len(steps))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min((n + 1) / warm_up, (len(steps) - n) / (len(steps) - warm_up + 1))
    )
    is_half = dtype_for(precision) == torch.bfloat16
    losses, start = list[float](), time.monotonic()
    blind = _blind_loss(y[np.concatenate(steps)], multi_label)
    with hooks.stage("Fine-tuning", len(steps)) as advance:
        for rows in steps:
            with torch.autocast(device().type, torch.bfloat16, enabled=is_half):
                logits = network([texts[row] for row in rows])
            truth = torch.tensor(y[rows].toarray()).to(logits)
            loss = _loss(logits, truth, multi_label)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_([*trained, *head], 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            losses.append(loss.item())
            advance(1)
            if has_collapsed(losses, len(steps), blind):
                return False
            if len(losses) == _STEPS_TO_TIME:
                _tell_time((time.monotonic() - start) * (len(steps) / len(losses) - 1))
    return True


def has_collapsed(losses: list[float], steps: int, blind: float) -> bool:
    """Whether, half way or later, its latest answers are no better than those of the blind loss."""
    latest = max(steps // 10, _FEWEST_STEPS_TO_JUDGE)
    if len(losses) < max(steps / 2, min(steps, _SLOWEST_START), latest):
        return not math.isfinite(losses[-1])
    return not np.mean(losses[-latest:]) <= _COLLAPSED * blind


def _loss(logits: torch.Tensor, truth: torch.Tensor, multi_label: bool) -> torch.Tensor:
    """For each document, so that many labels do not thin out the gradient."""
    if not multi_label:
        return functional.cross_entropy(logits, truth)
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="sum") / len(truth)


def _blind_loss(y: Matrix, multi_label: bool) -> float:
    shares = y.sum(axis=0) / y.shape[0]
    return float(entr(shares).sum() + multi_label * entr(1 - shares).sum())


def _tell_time(seconds: float) -> None:
    """A bar shows this too, but a log has none."""
    if seconds > 90:
        hooks.notice_always(f"This round of fine-tuning has about {seconds / 60:.0f} minutes left.")
