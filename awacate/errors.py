"""Errors that a user can put right. Each message says what, where and what to do next."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_PASSWORD = re.compile(r"(:/+[^\s:/@]*:)\S+(?=@)|(\b(?:password|pwd)=)[^\s&;]+", re.IGNORECASE)


class AwacateError(Exception):
    """A mistake in what Awacate was given. The command line prints it and exits 2."""

    def __init__(self, message: object = "") -> None:
        super().__init__(without_passwords(str(message)))


class ConfigError(AwacateError, ValueError):
    """An unknown key, a wrong value or an unreadable configuration."""


class CorpusError(AwacateError, ValueError):
    """Documents that cannot be read, or cannot be learnt from."""


class NoLabelsError(CorpusError):
    """Documents that can be read, but have no labels."""


class NoTextError(CorpusError):
    """A file whose text cannot be had, such as a scan. In a folder it is named and left out."""


class ModelError(AwacateError):
    """A model file that cannot be written or opened."""


class PluginError(AwacateError):
    """A component that is missing, cannot be imported or breaks its interface."""


@contextmanager
def needing(extra: str, what: str, kind: type[AwacateError] = AwacateError) -> Iterator[None]:
    """Around the imports of an extra's libraries."""
    try:
        yield
    except ImportError as error:
        raise kind(
            f"{what} needs {error.name or 'more'}. Install Awacate with the extra `{extra}`: in "
            f'its folder, run `pip install ".[{extra}]"`.'
        ) from None


def without_passwords(message: str) -> str:
    """A database's URL may have been given anywhere, such as in the place of a model."""
    return _PASSWORD.sub(r"\1\2***", message)


def suggest(wrong: object, choices: Iterable[str]) -> str:
    """Name the nearest valid choice, if one is near, and list them all."""
    valid = sorted(choices)
    if not valid:
        return "There is nothing to choose here."
    nearest = get_close_matches(str(wrong).lower(), valid, n=1)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{guess}Choose from: {', '.join(valid)}."


def few(items: Iterable[object], most: int = 5, total: int = 0) -> str:
    """List the first few items and count the rest, or the rest of a `total`."""
    listed = [repr(item) for item in items]
    more = max(total, len(listed)) - most
    rest = f" and {more:,} more" if more > 0 else ""
    return ", ".join(listed[:most]) + rest


def counted(number: int, noun: str) -> str:
    """`1 document`, `1,200 documents`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
