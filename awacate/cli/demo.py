"""`awacate demo`."""

import tempfile
from pathlib import Path

import click

from .desk import desk_server
from .evaluate import by_language, headline
from .options import resource_options
from .serve import open_in_browser, port_option, server
from .terminal import shortened, table

SAMPLE = Path(__file__).parent.parent / "demo"


@click.command()
@click.option("--serve", is_flag=True, help="Then open a page on which to try the model.")
@click.option("--desk", is_flag=True, help="Instead, open a desk on the sample, mostly unlabelled.")
@port_option
@resource_options
def demo(serve: bool, desk: bool, port: int) -> None:
    """Train on a small Spanish and Basque sample, and file a few new texts."""
    import awacate

    if desk:
        _open_a_desk(port)
        return
    run_server = server() if serve else None
    news = awacate.read_corpus(SAMPLE / "news.jsonl")
    click.echo(f"The sample: {len(news)} news items, model-written and model-labelled.")
    system = awacate.CategorisationSystem()
    (held_out,) = awacate.validate(system, news)
    click.echo(f"\nTrained on four fifths, and tested on the rest:\n\n{by_language(held_out)}")
    click.echo(f"\n{headline(held_out)}")
    model = system.train(news)
    texts = (SAMPLE / "new.txt").read_text("utf-8").splitlines()
    rows = [
        [", ".join(found.labels), found.language, shortened(text, 72)]
        for text, found in zip(texts, model.classify(texts), strict=True)
    ]
    click.echo(f"\nNew texts:\n\n{table(rows, ['category', 'language', 'text'])}")
    click.echo(
        "\nNow with your own documents:\n\n"
        "    awacate train articles.csv -o news.awacate\n"
        "    awacate classify news.awacate new-articles.csv"
    )
    if run_server:
        with tempfile.TemporaryDirectory() as folder:
            model.save(Path(folder, "demo.awacate"))
            run_server(Path(folder, "demo.awacate"), "127.0.0.1", port, open_in_browser)


def _open_a_desk(port: int) -> None:
    run = desk_server()
    import awacate
    from awacate.desk.file import DeskFile
    from awacate.desk.importing import add_corpus

    news = awacate.read_corpus(SAMPLE / "news.jsonl")
    for number, document in enumerate(news):
        document.labels = None if number % 3 else document.labels
    click.echo(
        f"The sample: {len(news)} news items, model-written. A third have labels, which a model "
        "gave. Nothing of this desk is kept. For your own:\n\n"
        "    awacate desk newsroom.desk --add articles.csv\n"
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        (file := DeskFile(Path(folder, "demo.desk"))).opened(),
    ):
        add_corpus(file, news)
        run(file, Path(folder, "demo.awacate"), "127.0.0.1", port, open_in_browser)
