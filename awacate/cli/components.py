"""`awacate config` and `awacate plugins`: what can be set, and to what."""

import json
from typing import Any

import click

from .options import json_option, set_option
from .terminal import printable, table


@click.command()
@click.argument("source", metavar="[PRESET|FILE.toml]", default="default")
@set_option
def config(source: str, changes: tuple[str, ...]) -> None:
    """Print a whole configuration, with every default filled in."""
    import tomli_w

    from awacate import CategorisationSystem

    click.echo(tomli_w.dumps(CategorisationSystem.from_config(source, *changes).config), nl=False)


@click.command()
@click.argument("query", metavar="[KIND|NAME]", required=False)
@json_option
def plugins(query: str | None, as_json: bool) -> None:
    """List the components, or show one's options."""
    from awacate.components.catalogue import catalogue, kind_called

    found = catalogue(query)
    if as_json:
        click.echo(json.dumps(found, indent=2, ensure_ascii=False, default=str))
    elif query is None or kind_called(query):
        rows = [[item["kind"], item["name"], item["package"], _brief(item)] for item in found]
        click.echo(table(rows, ["kind", "name", "package", "options"]))
    else:
        click.echo("\n\n".join(map(_page, found)))


def _brief(item: dict[str, Any]) -> str:
    if item["broken"]:
        return f"BROKEN: {item['broken']}"
    return ", ".join(option["name"] for option in item["options"])


def _page(item: dict[str, Any]) -> str:
    title = click.style(f"{item['name']}: {item['kind']} from {item['package']}", bold=True)
    lines = [title, "", printable(_brief(item)) if item["broken"] else item["help"]]
    for option in item["options"]:
        default = json.dumps(option["default"], ensure_ascii=False, default=str)
        lines += ["", f"  {option['name']} = {default}    ({option['values']})"]
        lines += [f"      {option['help']}"] if option["help"] else []
    return "\n".join(lines)
