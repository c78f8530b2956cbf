"""`aspectra serve`."""

import os
from dataclasses import asdict
from typing import Annotated

import typer

from aspectra.cli.messages import say
from aspectra.cli.options import ModelOptions, TripletOptions
from aspectra.errors import AspectraError

KEY_VARIABLE = "ASPECTRA_API_KEY"


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on, or 0 for a free one.")] = 8000,
    max_bytes: Annotated[int, typer.Option(min=1, help="The size of the largest request.")] = 1_000_000,
    max_queue: Annotated[int, typer.Option(min=1, help="The most requests of a size that wait or run.")] = 256,
    classifier: Annotated[str, typer.Option(help="The model of /classify, given as --model is.")] = "default",
    *,
    triplets: TripletOptions,
    model: ModelOptions,
) -> None:
    """Answer POST /extract and POST /classify over HTTP.

    The routes are described at /docs. If ASPECTRA_API_KEY is set, requests must send it as a bearer token.
    """
    from aspectra.inference import AspectClassifier
    from aspectra.integrations.options import with_files_read
    from aspectra.integrations.server import running
    from aspectra.integrations.server.app import create_app

    if (key := os.environ.get(KEY_VARIABLE)) is not None and not (key := key.strip()):
        raise AspectraError(f"{KEY_VARIABLE} is empty. Give it a key, or unset it to serve without one.")
    options = with_files_read(asdict(triplets) | {"any_language": model.any_language, "batch_size": model.batch_size})
    with running.listen(host, port) as listener:
        extractor = model.load_extractor()
        running.warm_up(extractor, options)
        sentiments = AspectClassifier.load(classifier, model.device, model.backend, model.threads)
        app = create_app(extractor, sentiments, options, key=key, max_bytes=max_bytes, max_queue=max_queue)
        if not (key or running.is_loopback(listener)):
            say(f"Anyone who reaches this port can use the server. To ask for a key, set {KEY_VARIABLE}.")
        say(f"Serving on {running.url_of(listener)}")
        running.run(app, listener)
