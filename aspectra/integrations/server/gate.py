"""What a request passes before its body is parsed: the key, the size limit, and room in the queue."""

import asyncio
import hmac
import json
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from aspectra.integrations.server.bodies import TooLargeError
from aspectra.integrations.server.lanes import ClientLeftError, Lane, QueueFullError, lane_for
from aspectra.integrations.server.metrics import Metrics

UPLOAD_SECONDS = 30.0
_DISCARD_SECONDS = 2.0
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 408: {"Connection": "close"}, 429: {"Retry-After": "1"}}


def json_response(content: object, status: int = 200) -> Response:
    """In ASCII, since a text can hold half an emoji, which UTF-8 cannot."""
    return Response(json.dumps(content, separators=(",", ":")), status, _HEADERS.get(status), "application/json")


def failure(status: int, message: object) -> Response:
    return json_response({"error": str(message)}, status)


@dataclass
class Gate:
    """ASGI middleware for the POST routes at `paths`, which it also counts. It puts the body's size in the scope."""

    app: ASGIApp
    paths: Collection[str]
    key: str | None
    max_bytes: int
    lanes: Sequence[Lane]
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or scope["path"] not in self.paths:
            return await self.app(scope, receive, send)
        start = time.perf_counter()

        async def counting_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                self.metrics.count(scope["path"], message["status"], time.perf_counter() - start)
            await send(message)

        with suppress(ClientLeftError):
            admitted = await self._admit(Headers(scope=scope), receive)
            if isinstance(admitted, Response):
                return await _refuse(admitted, receive, counting_send)
            MutableHeaders(scope=scope)["content-type"] = "application/json"  # `curl -d` calls it a form.
            unread: list[Message] = [{"type": "http.request", "body": admitted}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            scope["body_size"] = len(admitted)
            await self.app(scope, replay, counting_send)

    async def _admit(self, headers: Headers, receive: Receive) -> bytes | Response:
        """The body, or the refusal."""
        if not has_key(headers, self.key):
            return no_key()
        try:
            if size := int(headers.get("content-length", 0)):
                self._require_size(size)
                lane_for(size, self.lanes).require_room(size)
            async with asyncio.timeout(UPLOAD_SECONDS):
                return await self._body(receive)
        except TooLargeError as error:
            return failure(413, error)
        except QueueFullError as error:
            return failure(429, error)
        except TimeoutError:
            return failure(408, f"The body did not arrive within {UPLOAD_SECONDS:g} seconds.")

    async def _body(self, receive: Receive) -> bytes:
        body = bytearray()
        while (message := await receive())["type"] == "http.request":
            body += message.get("body", b"")
            self._require_size(len(body))
            if not message.get("more_body"):
                return bytes(body)
        raise ClientLeftError

    def _require_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise TooLargeError(f"The body has over {self.max_bytes:,} bytes. Send the inputs in parts.")


def has_key(headers: Headers, key: str | None) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return not key or (scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode("latin1"), key.encode()))


def no_key() -> Response:
    return failure(401, "This server needs its key, in the header `Authorization: Bearer KEY`.")


async def _refuse(response: Response, receive: Receive, send: Send) -> None:
    """Answer at once, then discard the body. A client that is cut off while it sends never reads the answer."""
    await send({"type": "http.response.start", "status": response.status_code, "headers": response.raw_headers})
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_DISCARD_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
