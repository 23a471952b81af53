"""Rewords the library's messages, which name Python's keywords, to name options instead.

Messages are reworded where they are shown, so those of other processes are too.
"""

import re

_KEYWORD = re.compile(
    r"`((?:text|label|id|language|date|group)_field|input_format|label_separator|label_map|record"
    r"|sheet|table|query|split|encoding|temp_dir|min_precision|min_recall|labelled_by|top"
    r"|vocabulary|hierarchy_separator|names_in)=([^`]*)`"
)
_CALLS = {
    "`label_precision=`": "--min-precision",
    "`using_memory()`": "--memory",
    "`Model.save()`": "`awacate train -o`",
    "`CategorisationSystem.config`": "`awacate config`",
    "Import that file first": "Give that file with `awacate --plugin FILE.py ...`",
    "Register it with `listening()`": "Give its file with `awacate --plugin FILE.py ...`",
}


def for_command_line(message: str) -> str:
    """`label_field=NAME` in backticks becomes --label-field NAME, and `encoding=` --encoding."""
    for python, command in _CALLS.items():
        message = message.replace(python, command)
    return _KEYWORD.sub(lambda found: f"--{found[1].replace('_', '-')} {found[2]}".strip(), message)
