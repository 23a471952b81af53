"""The `awacate` command: its subcommands, and how every run starts and ends."""

import gc
import glob
import io
import os
import signal
import sys
from pathlib import Path
from typing import Any

import click

from awacate.errors import AwacateError, without_passwords

from .classify import classify, identify
from .compare import compare
from .components import config, plugins
from .demo import demo
from .desk import desk
from .evaluate import evaluate
from .inspect import inspect
from .monitor import monitor
from .new_plugin import new_plugin
from .pick import pick
from .serve import serve
from .terminal import printable, stop_with_the_reader, sturdy
from .train import train
from .tune import tune
from .wording import for_command_line

_CRASHED = 70
"""Not Python's usual 1, which says that a model is worse than its baseline."""


class Commands(click.Group):
    """Asks plugins for their commands only when those are wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._add_plugin_commands()
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self._add_plugin_commands()
        return super().get_command(ctx, cmd_name)

    def _add_plugin_commands(self) -> None:
        from awacate.components import hooks

        hooks.call("awacate_commands", group=self)


def _load_plugins(context: click.Context, option: Any, files: tuple[Path, ...]) -> None:
    for file in files:
        from awacate.components.single_file import load_file

        load_file(file)


@click.group(
    "awacate",
    cls=Commands,
    commands=[
        demo,
        train,
        classify,
        evaluate,
        compare,
        tune,
        pick,
        monitor,
        desk,
        inspect,
        identify,
        serve,
        config,
        plugins,
        new_plugin,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--plugin",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE.py",
    expose_value=False,
    is_eager=True,
    callback=_load_plugins,
    help="Run this file, and make its named components available.",
)
@click.version_option(package_name="awacate", message="%(prog)s %(version)s")
@click.pass_context
def cli(context: click.Context) -> None:
    """Learn from labelled documents in any mix of languages, and file new ones.

    New here? Run `awacate demo`.
    """
    from .progress import reporting

    if context.invoked_subcommand in (classify.name, identify.name):
        stop_with_the_reader()
    context.with_resource(reporting())


def _expand(context: click.Context, argument: Any, names: tuple[str, ...]) -> tuple[str, ...]:
    """Windows' shells leave `*.csv` to the program. click's own way would rewrite `--text` too."""

    def matches(name: str) -> list[str]:
        pattern = os.path.expanduser(name).replace("[", "[[]")  # noqa: PTH111
        return [] if os.path.lexists(name) else sorted(glob.glob(pattern))  # noqa: PTH207

    return tuple(path for name in names for path in matches(name) or [name])


for _command in cli.commands.values():
    for _parameter in _command.params:
        if _parameter.nargs == -1:  # Each of these is a list of files.
            _parameter.callback = _expand


def main() -> None:
    # Imports and documents make many objects and few cycles: collect less often.
    gc.set_threshold(200_000)
    # A thread that returns from a kernel would otherwise wait up to 5 ms for the GIL.
    sys.setswitchinterval(0.0002)
    # OpenBLAS's idle threads would otherwise spin on the cores that ours need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    sys.stdout, sys.stderr = sturdy(sys.stdout), sturdy(sys.stderr)
    # As an exception, so that half-written files are removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    code = _run()
    gc.freeze()  # Or Python would search all that is left for cycles before it exits.
    sys.exit(code)


def _run() -> int:
    try:
        with cli.make_context("awacate", sys.argv[1:]) as context:
            cli.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show(said := io.StringIO())
        click.echo(without_passwords(said.getvalue()), err=True, nl=False)
        return 2
    except (KeyboardInterrupt, click.Abort):
        return 128 + signal.SIGINT
    except (AwacateError, OSError) as error:
        click.echo(f"Error: {printable(for_command_line(str(error)))}", err=True)
        return 2
    except BaseException as error:  # A panic in a Rust library is no Exception.
        if isinstance(error, SystemExit) and isinstance(error.code, int | None) and error.code != 1:
            return error.code or 0
        sys.excepthook(type(error), error, error.__traceback__)
        return _CRASHED
    return 0
