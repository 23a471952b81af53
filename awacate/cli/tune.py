"""`awacate tune`."""

import json
import time
from pathlib import Path
from typing import Any

import click

from awacate.errors import counted

from .options import json_option, label_options, reading_options, resource_options, set_option
from .terminal import table, tell


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "--output", "-o", required=True, type=Path, metavar="FILE.toml", help="The config to write."
)
@click.option(
    "--budget", default="10m", show_default=True, metavar="TIME", help="For the whole command."
)
@click.option("--trials", type=click.IntRange(2), metavar="N", help="Stop after so many.")
@click.option(
    "--config",
    default="default",
    metavar="PRESET|FILE.toml",
    help="To start from.  [default: default]",
)
@set_option
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="Of the search and its test.",
)
@json_option
@label_options
@resource_options
@reading_options
def tune(
    corpora: tuple[str, ...],
    output: Path,
    budget: str,
    trials: int | None,
    config: str,
    changes: tuple[str, ...],
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Search a config's options within a budget of time, and write the best."""
    started = time.time()
    import tomli_w

    import awacate
    from awacate.runtime.files import check_outputs, write_whole
    from awacate.system.config.sources import CONFIG
    from awacate.tuning.tune import seconds_in

    deadline = started + seconds_in(budget)
    start = awacate.CategorisationSystem.from_config(config, *changes)
    check_outputs([(output, CONFIG)], [*corpora, reading["label_map"], reading["vocabulary"]])

    def write(
        system: Any, remark: str = "The best so far of a search. It has not been tested."
    ) -> None:
        write_whole(output, CONFIG, f"# {remark}\n{tomli_w.dumps(system.config)}".encode())

    corpus = awacate.read_corpus(*corpora, **reading)
    left = max(deadline - time.time(), 1e-3)
    found = awacate.tune(corpus, start, budget=left, trials=trials, seed=seed, on_best=write)
    write(found.system, found.verdict)
    early = sum(len(own.scores) < found.folds for _, own in found.trials)
    tell(f"Ran {counted(len(found.trials), 'trial')}, and stopped {early:,} of them early.")
    if as_json:
        click.echo(json.dumps(found.to_dict(), ensure_ascii=False))
    else:
        if found.changes:
            click.echo(f"{table(list(found.changes.items()), ['option', 'best found'])}\n")
        click.echo(found.verdict)
    tell(f"Wrote {output}.")
