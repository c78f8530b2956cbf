"""`aspectra learn-topics`: a table of reviews with topics in, a topics file out."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from aspectra.cli.messages import TerminalObserver, say
from aspectra.cli.options import InputOptions, Model, TopicColumn
from aspectra.errors import AspectraError
from aspectra.tables import atomic_output
from aspectra.tables.columns import listing

_FEW_REVIEWS = 5


def learn_topics(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSON file to write.")] = Path("topics.json"),
    topic_column: TopicColumn = None,
    topics: Annotated[Path | None, typer.Option(help="A topics file with hints for some or all of the topics.")] = None,
    model: Model = "default",
    *,
    files: InputOptions,
) -> None:
    """Learn your topics from reviews that are tagged with them.

    Give the output to --topics of any other command.
    """
    from aspectra.data_scripts.tagged_reviews import read_tagged_reviews
    from aspectra.inference import TripletExtractor
    from aspectra.jobs import topic_learning

    reviews = files.open()
    with atomic_output(output, [*(file.name for file in reviews.files), *([str(topics)] if topics else [])]) as path:
        if output.suffix.lower() != ".json":
            raise AspectraError(f"Learned topics are JSON: expected an output that ends in .json, found {output}.")
        tagged = read_tagged_reviews(reviews, topic_column or ())
        extractor, observer = TripletExtractor.load(model), TerminalObserver(context.command)
        path.write_text(topic_learning.learn_topics(tagged, topics, extractor, observer).to_json(), encoding="utf-8")
    counts = Counter(name for review in tagged for name in dict(review.tags))
    say(
        f"Wrote {output}, from {len(tagged):,} reviews. Its topics are {listing([n for n, _ in counts.most_common()])}."
    )
    if rare := [name for name, count in counts.items() if count < _FEW_REVIEWS]:
        say(f"Fewer than {_FEW_REVIEWS} reviews have {listing(rare)}, so these rest on their names and hints.")
