"""`awacate demo`."""

from pathlib import Path

import click

from .evaluate import by_language, headline
from .options import resource_options
from .terminal import shortened, table

SAMPLE = Path(__file__).parent.parent / "demo"


@click.command()
@resource_options
def demo() -> None:
    """Train on a small Spanish and Basque sample, and file a few new texts."""
    import awacate

    news = awacate.read_corpus(SAMPLE / "news.jsonl")
    click.echo(f"The sample: {len(news)} news items, model-written and model-labelled.")
    system = awacate.CategorisationSystem()
    (held_out,) = awacate.validate(system, news)
    click.echo(f"\nTrained on four fifths, and tested on the rest:\n\n{by_language(held_out)}")
    click.echo(f"\n{headline(held_out)}")
    texts = (SAMPLE / "new.txt").read_text("utf-8").splitlines()
    rows = [
        [", ".join(found.labels), found.language, shortened(text, 72)]
        for text, found in zip(texts, system.train(news).classify(texts), strict=True)
    ]
    click.echo(f"\nNew texts:\n\n{table(rows, ['category', 'language', 'text'])}")
    click.echo(
        "\nNow with your own documents:\n\n"
        "    awacate train articles.csv -o news.awacate\n"
        "    awacate classify news.awacate new-articles.csv"
    )
