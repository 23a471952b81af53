"""`awacate config` and `awacate plugins`: what can be set, and to what."""

import json
from itertools import groupby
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
@click.argument("query", metavar="[KIND|NAME|PACKAGE]", required=False)
@json_option
@click.option("--markdown", is_flag=True, help="Print a reference page.")
def plugins(query: str | None, as_json: bool, markdown: bool) -> None:
    """List the components, or show one's options."""
    from awacate.components.catalogue import catalogue

    found = catalogue(query)
    if as_json:
        click.echo(json.dumps(found, indent=2, ensure_ascii=False, default=str))
    elif markdown:
        click.echo(_reference(found))
    elif not any(query in (item["name"], f"{item['package']}:{item['name']}") for item in found):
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
        lines += ["", f"  {option['name']} = {_default(option)}    ({option['values']})"]
        lines += [f"      {option['help']}"] if option["help"] else []
    return "\n".join(lines)


def _reference(found: list[dict[str, Any]]) -> str:
    lines = ["# Components", "", "`awacate plugins --markdown` makes this page from the classes."]
    for kind, items in groupby(found, lambda item: item["kind"]):
        lines += ["", f"## {kind}"]
        for item in items:
            lines += ["", f"### `{item['name']}`", "", item["broken"] or item["help"]]
            lines += ["", "| Option | Default | Values | Meaning |", "|---|---|---|---|"] * bool(
                item["options"]
            )
            for option in item["options"]:
                cells = (
                    f"`{option['name']}`",
                    f"`{_default(option)}`",
                    option["values"],
                    option["help"],
                )
                lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines)


def _default(option: dict[str, Any]) -> str:
    """As it would be written in a config, with components by name only."""

    def brief(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(brief, value))
        return (
            value.get("use", value)
            if isinstance(value, dict)
            else "none"
            if value is None
            else value
        )

    return json.dumps(brief(option["default"]), ensure_ascii=False, default=str)
