"""The same comparison on several corpora."""

import os
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import attrs

from awacate.errors import AwacateError
from awacate.frames import Tabular
from awacate.system.system import CategorisationSystem

from . import reports
from .ranking import Comparison, Row
from .table import Table


@attrs.frozen
class Comparisons(Tabular):
    by_corpus: dict[str, Comparison]

    @property
    def standings(self) -> list[tuple[list[Row], float, float]]:
        """Of each config that never failed: its rows, its mean micro F1 and its mean rank."""
        done = [
            {row.name: row for row in own.rows if row.trials} for own in self.by_corpus.values()
        ]
        found = []
        for name in (name for name in done[0] if all(name in own for own in done)):
            rows = [own[name] for own in done]
            ranks = [_rank(own[name], list(own.values())) for own in done]
            found.append((rows, fmean(row.mean("micro_f1") for row in rows), fmean(ranks)))
        return sorted(found, key=lambda own: -own[1])

    @property
    def best(self) -> CategorisationSystem:
        """By mean micro F1."""
        if not (standings := self.standings) or not (system := standings[0][0][0].system):
            failures = (row.failure for own in self.by_corpus.values() for row in own.rows)
            raise AwacateError(f"no config ran on every corpus. {next(filter(None, failures))}")
        return system

    def table(self) -> Table:
        keys = next(iter(self.by_corpus.values())).varied
        rows = [
            rows[0].naming(keys)
            + [f"{100 * f1:.1f}" for f1 in (*(row.mean("micro_f1") for row in rows), mean)]
            + [f"{rank:.1f}"]
            for rows, mean, rank in self.standings
        ]
        notes = ["Micro F1.", *(f"{name}: {own.notes[0]}" for name, own in self.by_corpus.items())]
        notes += [
            f"Left out, as it failed on {name}: {row.name}."
            for name, own in self.by_corpus.items()
            for row in own.rows
            if row.failure
        ]
        return Table(
            ["config", *keys, *self.by_corpus, "mean", "mean rank"], rows, 1 + len(keys), notes
        )

    def records(self) -> Iterator[dict[str, Any]]:
        for name, own in self.by_corpus.items():
            yield from ({"corpus": name} | record for record in own.records())

    def to_latex(self) -> str:
        return self.table().to_latex()

    def save_report(self, path: str | os.PathLike[str]) -> None:
        reports.save("comparisons.html", path, found=self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "corpora": {name: own.to_dict() for name, own in self.by_corpus.items()},
            "standings": [
                {"name": rows[0].name, "micro_f1": mean, "rank": rank}
                for rows, mean, rank in self.standings
            ],
        }


def _rank(row: Row, rows: list[Row]) -> float:
    """Tied rows share their places."""
    own, every = row.mean("micro_f1"), [one.mean("micro_f1") for one in rows]
    return sum(other > own for other in every) + (every.count(own) + 1) / 2
