"""A database's URL, whose password must never be shown."""

import re
from urllib.parse import unquote

import attrs

_SCHEME = re.compile(r"[A-Za-z][\w+:-]+://")
_PASSWORD = re.compile(r"([^/]*//[^:/]*:)(.*)(@[^@]*)", re.DOTALL)
_QUERY = re.compile(r"^([^/]*//(?:[^:/@]*(?::\d+)?|.*?@[^@/?]*)/[^?@]*\?)(.*)")
_IN_QUERY = re.compile(r"(?<=[?&])(\w*(?:pass|pwd|secret|token|connect)\w*=)([^&]*)", re.IGNORECASE)


def is_url(location: object) -> bool:
    return isinstance(location, str) and bool(_SCHEME.match(location))


@attrs.frozen(repr=False)
class URL:
    _given: str

    @property
    def whole(self) -> str:
        """For connecting. People do not escape the @ in a password, so that is done here."""
        url = _QUERY.sub(lambda found: found[1] + found[2].replace("@", "%40"), self._given)
        found = _PASSWORD.fullmatch(url)
        return found[1] + found[2].replace("@", "%40") + found[3] if found else url

    def __repr__(self) -> str:
        found = _PASSWORD.fullmatch(self.whole)
        return (f"{found[1]}***{found[3]}" if found else self.whole).partition("?")[0]

    def censored(self, message: str) -> str:
        """A driver's message, which may quote any part of the URL."""
        secrets = [
            found[2]
            for found in [_PASSWORD.fullmatch(self.whole), *_IN_QUERY.finditer(self.whole)]
            if found
        ]
        for secret in filter(None, [*secrets, *map(unquote, secrets)]):
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
        return message
