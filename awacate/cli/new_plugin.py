"""`awacate new-plugin`."""

import re
from pathlib import Path
from string import Template

import click

from awacate.errors import PluginError

_TEMPLATES = Path(__file__).with_name("templates")
_KINDS = sorted(path.name.partition(".")[0] for path in _TEMPLATES.glob("*.class.txt"))
_NAME = re.compile("[a-z][a-z0-9]*(-[a-z0-9]+)*")


@click.command("new-plugin")
@click.argument("kind", type=click.Choice(_KINDS, case_sensitive=False), metavar="KIND")
@click.argument("name")
def new_plugin(kind: str, name: str) -> None:
    """Write a package with one component and its test, in the folder awacate-NAME.

    KIND is learner, processor, or any other that `awacate plugins` lists.
    """
    from awacate.components import registry

    name = name.lower().replace("_", "-").removeprefix("awacate-")
    if not _NAME.fullmatch(name) or name == "none":
        raise PluginError(f"{name!r} cannot be a name. Use letters, digits and hyphens: my-{kind}.")
    if any(entry.name == name for entry in registry.entries(kind)):
        raise PluginError(f"there is already a {kind} called {name!r}. Choose another name.")
    folder = Path(f"awacate-{name}")
    if folder.exists():
        raise PluginError(f"{folder} exists already. Choose another name, or move it away.")
    module = folder.name.replace("-", "_")
    cls = name.title().replace("-", "").removesuffix(kind.title()) + kind.title()
    own_test = _TEMPLATES / f"{kind}.test.txt"
    files = {
        "pyproject.toml": _TEMPLATES / "pyproject.txt",
        f"{module}.py": _TEMPLATES / f"{kind}.class.txt",
        f"test_{module}.py": own_test if own_test.exists() else _TEMPLATES / "test.txt",
    }
    folder.mkdir()
    for file, template in files.items():
        text = Template(template.read_text("utf-8"))
        (folder / file).write_text(
            text.substitute(kind=kind, name=name, module=module, cls=cls), "utf-8"
        )
    click.echo(
        f"Wrote {folder}/{module}.py, with its pyproject.toml and a test. Next:\n\n"
        f'    python -m pip install --editable "./{folder}[test]"\n'
        f"    python -m pytest {folder}\n"
        f"    awacate plugins {name}"
    )
