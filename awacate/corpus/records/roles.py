"""Which fields of one source play each role, as far as its records have shown."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any

from awacate.corpus.options import ReadOptions

from . import fields
from .exports import ANSWERS, Export, export_of
from .fields import FieldError
from .labels import to_flag
from .paths import getter, paths_in
from .returned import is_returned

Records = Sequence[dict[str, Any]]
_SAMPLE = 30


class Roles:
    def __init__(self, options: ReadOptions, *, finds_flags: bool) -> None:
        self.found: list[str] = []
        self.export: Export | None = None
        self.flags: dict[str, bool] = {}
        """The fields that have held only flags, and whether any was set."""
        self._options, self._finds_flags = options, finds_flags
        self._sample: Records = ()
        self._matched: set[str] = set()
        """The paths that the user named, and that lead somewhere."""
        self._not_flags: set[str] = set()

    def survey(self, records: Records) -> None:
        if not set(self.found).issuperset(chain.from_iterable(records)):
            self.found = list(dict.fromkeys(chain(self.found, chain.from_iterable(records))))
            self._sample = self._sample or records[:_SAMPLE]
            step = len(records) // _SAMPLE + 1
            self.export = self.export or export_of([*records[:_SAMPLE], *records[::step][1:]])
        for name in chain.from_iterable(self._options.named_fields.values()):
            is_unknown = name not in self.found and name not in self._matched
            if is_unknown and any(value is not None for value in map(getter(name), records)):
                self._matched.add(name)
        if self._finds_flags:
            self._find_flags(records)

    def values(self, name: str, records: Records) -> list[Any]:
        if name in self.found:
            return list(map(dict.get, records, repeat(name)))
        return list(map(getter(name), records))

    def fields(self, role: str) -> list[str]:
        """The names or paths that the user gave, or else the best that the records have."""
        if names := self._options.named_fields.get(role):
            return [self._named(role, name) for name in names]
        paths = self.export.fields.get(role, ()) if self.export else ()
        own = [path for path in paths if _first_step(path) in self.found]
        if role == "label" and not set(self._usual(role)) <= {*map(_first_step, paths)}:
            own = []  # A field that is called a label says more than a format's habits do.
        return own or self._usual(role) or self._nested(role) or self._leftover(role)

    def fields_if_any(self, role: str) -> list[str]:
        try:
            return self.fields(role)
        except FieldError:
            return []

    def fallbacks(self, role: str) -> list[str]:
        """The fields that stand in where those of `fields` are missing or empty, the best first."""
        if role in self._options.named_fields:
            return []
        best = self.fields(role)
        if role == "text":
            # Where a record has both, a `comment` or a `review` is something other than its text.
            beside = self._sample[0] if best and best[0] in self._sample[0] else {}
            others = fields.ranked(role, self.found, self._options)
            others = [n for n in others if n not in beside or fields.rank(n) != fields.VAGUE]
        else:
            others = self._usual(role) if self.export else []
        return [name for name in others if name not in best]

    @property
    def flag_fields(self) -> list[str]:
        """Those that each stand for one label."""
        if len(self._options.label_field) > 1:
            return [name for name in self.fields("label") if name in self.flags]
        found = [name for name, is_set in self.flags.items() if is_set]
        return found if len(found) > 1 and not self.fields("label") else []

    @property
    def listed(self) -> list[str]:
        """All that the user could name."""
        return self.found + self._paths

    def in_use(self) -> dict[str, list[str]]:
        def used(role: str) -> list[str]:
            names = self.fields_if_any(role) or (self.flag_fields if role == "label" else [])
            if self.export and role in self.export.fields:
                names += self.fallbacks(role)
                return [name for name in names if any(self.values(name, self._sample))][:1]
            return names

        roles = ["text", "title", "label", "id", "language", "date", "group"]
        if self._options.text_field:
            roles.remove("title")
        return {role: names for role in roles if (names := used(role))}

    @cached_property
    def _paths(self) -> list[str]:
        return paths_in(self._sample)

    def _named(self, role: str, name: str) -> str:
        return (
            name
            if name in self._matched
            else fields.named_field(role, name, self.found, self._paths)
        )

    def _usual(self, role: str) -> list[str]:
        own = self.export.bookkeeping if self.export else ()
        found = [name for name in self.found if role != "label" or name not in self._answers]
        if role == "label" and own:  # Label Studio's short form mixes its answers with the data.
            return fields.ranked(role, found, self._options)
        return [n for n in fields.usual_fields(role, found, self._options) if n not in own]

    @property
    def _answers(self) -> list[str]:
        """In a sheet that `classify` wrote, the columns that it added."""
        added = ("labels", "review") if is_returned(self.found) else ()
        return [name for name in self.found if fields.simplified(name) in added]

    def _nested(self, role: str) -> list[str]:
        """With no text at the top, the record proper may be one level down, as in `data.text`."""
        if self._usual("text") or self._usual("title"):
            return []
        inner = [path.split(".") for path in self._paths if path.count(".") == 1]
        parents = {parent for parent, name in inner if fields.usual_role(name) == "text"}
        # Through a list, it would be the texts of several documents.
        if len(parents) != 1 or any(type(r.get(min(parents))) is list for r in self._sample):
            return []
        names = [name for parent, name in inner if parent in parents]
        return [f"{min(parents)}.{n}" for n in fields.usual_fields(role, names, self._options)]

    def _leftover(self, role: str) -> list[str]:
        if not (self.export and self.export.bookkeeping) or role not in ("text", "label"):
            return []
        named = {*chain.from_iterable(self._options.named_fields.values())}
        named.update(self.fields_if_any("text") if role == "label" else ())
        inside = [path for path in self._paths if path.startswith("data.")]
        left = [
            name
            for name in inside or self.found
            if not fields.usual_role(name.removeprefix("data."))
            and name not in {*self.export.bookkeeping, *named}
        ]
        answers = [name for name in left if fields.simplified(name) in ANSWERS]
        if answers:
            left = answers if role == "label" else [name for name in left if name not in answers]
        return left if len(left) == 1 and not (left == ["data"] and self._usual("title")) else []

    def _find_flags(self, records: Records) -> None:
        named = self.fields_if_any("label")
        if len(self._options.label_field) < 2 and (named or self._options.label_field):
            return
        taken = [*self.fields_if_any("text"), *self._answers]
        free = [n for n in self.found if n not in taken and fields.usual_role(n) in (None, "text")]
        for name in named or free:
            if name not in self._not_flags:
                values = self.values(name, records)
                try:
                    seen = set(map(to_flag, set(values)))
                except TypeError:  # Lists and objects.
                    seen = {None}
                self.flags[name] = self.flags.get(name, False) or True in seen
                if None in seen:
                    self._not_flags.add(name)
                    del self.flags[name]


def _first_step(path: str) -> str:
    return re.split(r"[.[]", path)[0]
