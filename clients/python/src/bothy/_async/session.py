"""Sending calls, with retries."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

import httpx2

from .. import _replies
from .._call import KEY_HEADER, LARGEST_PAGE, Call, Page, Server
from .._nonblocking import sleep
from .._retry import Attempts
from ..errors import APIError, BothyError, UnreachableError

T = TypeVar("T")
P = TypeVar("P", bound=Page[object])

_CONNECT_SECONDS = 10
# This is the lowest rate, in bytes a second, at which a server is expected to store a body that it has received.
_SLOWEST_STORE = 1 << 20
# The server may work on these for many seconds before it answers.
_LONG_SILENCES = {"ask": 600, "purge": 6 * 3600}
# A proxy cannot reach a server on this machine, and should not see its token.
_NEVER_PROXIED = ("all://localhost", "all://127.0.0.1", "all://[::1]")


class AsyncSession:
    """The connections to one server."""

    def __init__(self, server: Server, patience: float, stall_timeout: float, transport: httpx2.AsyncBaseTransport | None) -> None:
        self.server = server
        self.patience = patience
        self.stall_timeout = stall_timeout
        # Connections have no limit, so that open streams never make other calls wait.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=64)
        self.http = httpx2.AsyncClient(transport=transport, limits=limits, mounts=dict.fromkeys(_NEVER_PROXIED))

    async def call(self, call: Call[T]) -> T:
        async def accept(reply: httpx2.Response) -> T:
            return _replies.decode(call.reply, reply, await self.body(reply))

        return await self.run(call, accept)

    async def open(self, call: Call[object]) -> httpx2.Response:
        """Returns a successful reply with its body unread. The caller closes it."""

        async def accept(reply: httpx2.Response) -> httpx2.Response:
            return reply

        return await self.run(call, accept)

    async def run(self, call: Call[object], accept: Callable[[httpx2.Response], Awaitable[T]]) -> T:
        """Sends a call until `accept` has taken a successful reply. It must close or keep that reply."""
        if KEY_HEADER in call.headers and call.headers[KEY_HEADER] is None:
            call = replace(call, headers={**call.headers, KEY_HEADER: secrets.token_hex(16)})
        request = self.server.request(call)
        attempts = Attempts(call, request.headers.get(KEY_HEADER), self.server.host, self.patience)
        silence = 0 if "Accept" in call.headers else _LONG_SILENCES.get(call.operation, 0) + float(str(call.query.get("wait") or 0))
        while True:
            try:
                reply = await self.send(request, silence)
                if reply.is_success or (call.operation == "getFile" and reply.has_redirect_location and "Bothy-Version" in reply.headers):
                    return await accept(reply)
                raise _replies.refusal(reply, await self.body(reply))
            except (APIError, UnreachableError) as failure:
                pause = attempts.pause_or_raise(failure)
            await sleep(pause)

    async def send(self, request: httpx2.Request, silence: float = 0) -> httpx2.Response:
        """Sends one request, and follows no redirect. `silence` is how much longer than usual the reply may take."""
        silence += int(request.headers.get("Content-Length", 0)) / _SLOWEST_STORE
        timeout = httpx2.Timeout(self.stall_timeout, connect=min(self.stall_timeout, _CONNECT_SECONDS), read=self.stall_timeout + silence)
        request.extensions["timeout"] = timeout.as_dict()
        try:
            return await self.http.send(request, stream=True)
        except _replies.NETWORK_ERRORS as failure:
            raise _replies.broken(request, failure) from failure

    async def chunks(self, reply: httpx2.Response) -> AsyncIterator[bytes]:
        try:
            async for chunk in reply.aiter_bytes():
                yield chunk
        except _replies.NETWORK_ERRORS as failure:
            raise _replies.broken(reply.request, failure) from failure

    async def body(self, reply: httpx2.Response) -> bytes:
        """Reads and closes a reply."""
        parts, size = [], 0
        try:
            async for chunk in self.chunks(reply):
                parts.append(chunk)
                size += len(chunk)
                if size > _replies.MAX_REPLY_BYTES:
                    reason = f"its reply is longer than {_replies.MAX_REPLY_BYTES >> 20} MiB, and can only be streamed"
                    raise UnreachableError(_replies.host_of(reply.request), reason, transient=False)
        finally:
            await reply.aclose()
        return b"".join(parts)

    async def pages(self, call: Call[P]) -> AsyncIterator[P]:
        while True:
            page = await self.call(call)
            yield page
            if not page.next:
                return
            if page.next == call.query.get("cursor"):
                raise BothyError("the server keeps giving the same page of a list")
            call = call.with_query(cursor=page.next)

    async def each(self, call: Call[Page[T]]) -> AsyncIterator[T]:
        if "limit" in call.query and call.query["limit"] is None:
            call = call.with_query(limit=LARGEST_PAGE)
        async for page in self.pages(call):
            for item in page.items:
                yield item
