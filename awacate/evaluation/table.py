"""A table of texts, for a terminal, a report or a paper."""

import attrs

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", "[": "{[}", "]": "{]}", "*": "{*}"}
    | dict.fromkeys("\r\n", " ")
)


@attrs.frozen
class Table:
    header: list[str]
    rows: list[list[str]]
    naming: int
    """How many columns, from the left, name the row."""
    notes: list[str]

    def without(self, *names: str) -> "Table":
        kept = [n for n, name in enumerate(self.header) if n < self.naming or name not in names]
        header, *rows = ([row[n] for n in kept] for row in (self.header, *self.rows))
        return attrs.evolve(self, header=header, rows=rows)

    def to_latex(self) -> str:
        header, *rows = (
            " & ".join(cell.translate(_LATEX) for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        columns = "l" * self.naming + "r" * (len(self.header) - self.naming)
        lines = [f"% {' '.join(note.split())}" for note in self.notes]
        lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows]
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])
