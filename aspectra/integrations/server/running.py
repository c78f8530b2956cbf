"""The server's process: its socket, its start and its end."""

import gc
import ipaddress
import signal
import socket
import sys
from collections.abc import Mapping
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from aspectra.errors import AspectraError, parameter
from aspectra.inference import TripletExtractor

_WARM_UP = ["The soup was cold.", "Die Suppe war kalt."]  # The second loads the language identifier.
_IDLE_SECONDS = 75  # Past a load balancer's usual minute, so that it never sends on a connection that is closing.
_SWITCH_SECONDS = 0.001  # How long a small request's thread waits for a large one's to hand over the interpreter.


def listen(host: str, port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        remedy = f"Give another {parameter('port')} or {parameter('host')}."
        raise AspectraError(f"Cannot listen on port {port} of {host}: {error.strerror or error}. {remedy}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Its connections inherit this.
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def warm_up(extractor: TripletExtractor, options: Mapping[str, Any]) -> None:
    """Do now what would delay the first request, or fail every one."""
    list(extractor.extract(_WARM_UP, **options))


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C, then answer the requests that were accepted, and return."""
    config = uvicorn.Config(
        app,
        access_log=False,  # It would hold each address in full, where a client may have put a text.
        log_level="warning",
        timeout_keep_alive=_IDLE_SECONDS,
        proxy_headers=False,
        ws="none",
        lifespan="off",
    )
    server = uvicorn.Server(config)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # What was loaded so far stays, so no collection needs to look at it.
    for stop in signal.SIGINT, signal.SIGTERM:  # Uvicorn raises the signal again once it has stopped.
        signal.signal(stop, server.handle_exit)
    server.run([listener])
