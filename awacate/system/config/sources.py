"""Reads presets, TOML files and `--set` values, and lays them over each other."""

import io
import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from awacate.components import registry
from awacate.components.component import Component
from awacate.components.options import Sourced, Table, files_read, options_of
from awacate.encoding import decode
from awacate.errors import ConfigError, PluginError, suggest
from awacate.runtime.files import Kind

ConfigSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""A preset's name, a TOML file, or a dict of the same shape."""

_PRESETS = Path(__file__).with_name("presets")
_DEFAULT = _PRESETS / "default.toml"
_LARGEST = 20_000_000
_FACTORS = ("parts", "scales"), ("members", "shares"), ("members", "scales")
"""Lists that have a factor for each item of another, and are not inherited if that is resized."""


def preset_names() -> list[str]:
    packaged = registry.entry_points().select(group="awacate.presets").names
    return sorted({path.stem for path in _PRESETS.glob("*.toml")} | packaged)


def resolve(source: ConfigSource, _chain: tuple[Path, ...] = ()) -> Table:
    """A source laid over everything that it extends."""
    if isinstance(source, Mapping):
        table = dict(source)
    else:
        path, package = _locate(source)
        if path.resolve() in _chain:
            raise ConfigError(f"{path} extends itself. Change its `extends`.")
        table, _chain = _read(path, package), (*_chain, path.resolve())
        if path == _DEFAULT:
            return table
    parent = table.pop("extends", "default")
    if not isinstance(parent, str):
        raise ConfigError(f"extends must name a preset or a file, not {parent!r}.")
    return dict(overlay(resolve(parent, _chain), table))


def resolve_with_changes(source: ConfigSource, changes: Iterable[str | Mapping[str, Any]]) -> Table:
    table = resolve(source)
    for key, value in in_order(changes):
        table = overlay(table, setting(key, value))
    return table


def overlay(base: Any, changes: Any) -> Any:
    """Tables are merged, but one that changes its `use` starts afresh."""
    if isinstance(base, Mapping) and "use" in base and isinstance(changes, str):
        changes = {"use": changes}
    if not isinstance(changes, Mapping):
        return changes
    if isinstance(base, str):
        base = {"use": base}
    if isinstance(base, Component):
        base = {"use": type(base)} | {name: getattr(base, name) for name in options_of(type(base))}
    if isinstance(base, list | tuple) and changes and all(map(str.isdecimal, changes)):
        if (highest := max(map(int, changes))) > len(base):
            raise ConfigError(f"a list of {len(base)} has no item {highest}. Count from 0.")
        items = enumerate([*base, None] if highest == len(base) else base)
        return [overlay(item, changes[str(n)]) if str(n) in changes else item for n, item in items]
    if not isinstance(base, Mapping) or (
        "use" in changes and not _same(base.get("use"), changes["use"])
    ):
        return dict(changes)
    for name, factors in _FACTORS:
        if isinstance(new := changes.get(name), list | tuple) and len(new) != len(
            base.get(name, ())
        ):
            base = {key: value for key, value in base.items() if key != factors}
    return {**base, **{key: overlay(base.get(key), value) for key, value in changes.items()}}


def _same(old: Any, new: Any) -> bool:
    """Whether two values of `use` name one component, with or without its package."""
    if isinstance(old, type):
        name = getattr(old, "component_name", None)
        return bool(name) and new in (name, f"{registry.entry_of(old).package}:{name}")
    return new in (old, f"{getattr(old, 'package', None)}:{old}")


def in_order(changes: Iterable[str | Mapping[str, Any]]) -> list[tuple[str, Any]]:
    """Keys and values, with each component chosen before its options are set."""
    pairs = [
        pair
        for change in changes
        for pair in ([parse_setting(change)] if isinstance(change, str) else change.items())
    ]
    return sorted(pairs, key=lambda pair: pair[0].removesuffix(".use").count("."))


def parse_setting(text: str) -> tuple[str, Any]:
    """`learner.c=2` as its key and its value."""
    key, equals, value = text.partition("=")
    if not equals or not all(key.strip().split(".")):
        raise ConfigError(f"{text!r} is not KEY=VALUE, as in learner.use=naive-bayes.")
    return key.strip(), parse_value(value)


def parse_value(text: str) -> Any:
    """A TOML value, or else a string."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text.strip()


def setting(key: str, value: Any) -> Table:
    """The table that has `value` at a dotted key."""
    for part in reversed(key.split(".")):
        value = {part: value}
    return dict(value)


def _locate(source: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """The file, and the package that ships it if it is a preset."""
    if isinstance(source, str) and source.lower() in preset_names():
        source = source.lower()
        if (built_in := _PRESETS / f"{source}.toml").is_file():
            return built_in, "awacate"
        point = registry.entry_points().select(group="awacate.presets")[source]
        try:
            return Path(point.load()), registry.package_of(point)
        except Exception as error:
            raise PluginError(
                f"the preset {source!r} of the package {registry.package_of(point)} cannot be "
                f"loaded: {error}"
            ) from error
    path = Path(getattr(source, "folder", ""), source)
    if not path.exists() or path.is_dir():
        hint = suggest(source, preset_names())
        raise ConfigError(f"{os.fspath(source)!r} is neither a file nor a preset. {hint}")
    return path, None


def is_config(path: Path) -> bool:
    """Whether a file is TOML with a config's keys, unlike a label map or a project's own file."""
    try:
        keys = _parsed(path).keys() if path.stat().st_size < _LARGEST else set()
    except (ValueError, RecursionError):
        return False
    return bool(keys) and keys <= {*_parsed(_DEFAULT), "extends", "language", "memory"}


CONFIG = Kind("a config", is_config)


def _parsed(path: Path) -> Table:
    return tomllib.loads(io.StringIO(decode(path.read_bytes()), newline=None).read())


def _read(path: Path, package: str | None) -> Table:
    def sourced(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: sourced(item) for key, item in value.items()}
        if isinstance(value, list):
            return [sourced(item) for item in value]
        if isinstance(value, str):
            value = Sourced(value)
            value.folder, value.package = path.absolute().parent, package
        return value

    files_read.add(path.absolute())
    try:
        return dict(sourced(_parsed(path)))
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ConfigError(
            f"{path} is not valid TOML: {error}. Check the brackets and quotes there; "
            "`CategorisationSystem.config` gives a valid one."
        ) from None
