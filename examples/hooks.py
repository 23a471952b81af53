"""A use for each hook.

awacate --plugin examples/hooks.py train articles.csv -o news.awacate
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import click

import awacate

started, steps_done = {}, Counter()


@awacate.hookimpl
def awacate_stage_started(stage):
    started[stage], steps_done[stage] = time.perf_counter(), 0


@awacate.hookimpl
def awacate_stage_advanced(stage, steps):
    steps_done[stage] += steps


@awacate.hookimpl
def awacate_stage_finished(stage):
    """Record where the time goes."""
    seconds = time.perf_counter() - started[stage]
    print(f"{stage}: {steps_done[stage]} steps in {seconds:.2f} s", file=sys.stderr)


@awacate.hookimpl
def awacate_notice(message):
    """Keep the notices of a nightly job."""
    with Path("notices.log").open("a", encoding="utf-8") as log:
        print(message, file=log)


@awacate.hookimpl
def awacate_documents_read(documents):
    """Take out an agency's credit, which says nothing of the topic."""
    for document in documents:
        document.text = re.sub(r"\((EFE|Reuters|AFP)\)", "", document.text)


@awacate.hookimpl
def awacate_predictions_made(documents, predictions):
    """Raise the alarm over texts that could not be filed."""
    for document, prediction in zip(documents, predictions, strict=True):
        if not prediction.labels:
            print(f"Not filed: {document.id!r}", file=sys.stderr)


@awacate.hookimpl
def awacate_commands(group):
    @group.command()
    @click.argument("model")
    def labels(model):
        """Print a model's labels."""
        click.echo("\n".join(awacate.load(model).labels))
