"""What a caller asks of a model's labels."""

from collections.abc import Iterable, Mapping
from numbers import Real

import attrs

from awacate.corpus import label_key
from awacate.errors import ConfigError, suggest

EVERY_LABEL = "*"
Shares = tuple[tuple[str, float], ...]


def _shares(given: Mapping[str, float] | Shares | float | None) -> Shares:
    """One number is for every label."""
    if given is None or isinstance(given, Mapping | tuple):
        return tuple(dict(given or ()).items())
    return ((EVERY_LABEL, given),)


def _labels(given: Iterable[str] | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


@attrs.frozen
class Policy:
    min_precision: float | None = None
    label_precision: Shares = attrs.field(default=(), converter=_shares)
    min_recall: Shares = attrs.field(default=(), converter=_shares)
    exclude: tuple[str, ...] = attrs.field(default=(), converter=_labels)

    def __attrs_post_init__(self) -> None:
        asked = [("min_precision", self.min_precision)] * (self.min_precision is not None)
        asked += [("label_precision", share) for _, share in self.label_precision]
        asked += [("min_recall", share) for _, share in self.min_recall]
        for name, share in asked:
            if not isinstance(share, Real) or not 0 < float(share) < 1:
                raise ConfigError(f"`{name}=` must be between 0 and 1, as in 0.95, not {share!r}.")

    def __bool__(self) -> bool:
        return self.asks_precision or bool(self.min_recall or self.exclude)

    @property
    def asks_precision(self) -> bool:
        return self.min_precision is not None or bool(self.label_precision)


def by_label(shares: Shares, labels: list[str]) -> dict[int, float]:
    """By each label's number. A label's own share beats that for every label."""
    every = {n: share for name, share in shares if name == EVERY_LABEL for n in range(len(labels))}
    return every | {number_of(name, labels): share for name, share in shares if name != EVERY_LABEL}


def number_of(label: str, labels: list[str]) -> int:
    if label in labels:
        return labels.index(label)
    keys = list(map(label_key, labels))
    if (key := label_key(str(label))) not in keys:
        raise ConfigError(f"the model has no label {label!r}. {suggest(label, labels)[:1000]}")
    return keys.index(key)
