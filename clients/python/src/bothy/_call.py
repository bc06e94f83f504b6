"""A call of the API, and how it becomes an HTTP request."""

import datetime
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, Protocol, TypeVar
from urllib.parse import quote, urlencode, urlsplit

import httpx2

from ._model import Model

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

KEY_HEADER = "Idempotency-Key"
LARGEST_PAGE = 1000


@dataclass(frozen=True)
class Call(Generic[T_co]):
    """One operation with its arguments, as the functions in `bothy.operations` return it. `Client.call` sends it."""

    operation: str
    method: str
    path: str
    reply: type[T_co]
    query: Mapping[str, object] = field(default_factory=dict, repr=False)
    headers: Mapping[str, object] = field(default_factory=dict, repr=False)
    body: Model | bytes | None = field(default=None, repr=False)
    media_type: str = "application/json"

    def with_query(self, **query: object) -> "Call[T_co]":
        """Returns the same call with some query parameters replaced."""
        return replace(self, query={**self.query, **query})


class Page(Protocol[T_co]):
    """One page of a list."""

    @property
    def items(self) -> Sequence[T_co]: ...

    @property
    def next(self) -> str | None: ...


def segment(name: object) -> str:
    """Escapes a name for a URL's path."""
    # Escaping does not protect these. In a path, they would lead to another route, such as the one that deletes the project.
    if name in ("", ".", "..", None):
        raise ValueError(f"{name!r} is not a name")
    return quote(str(name), safe="")


class Server:
    """A server's address, and the token that is sent to it and nowhere else."""

    def __init__(self, url: str | None, token: str | None) -> None:
        url = os.environ.get("BOTHY_URL") if url is None else url
        token = (os.environ.get("BOTHY_TOKEN") or None) if token is None else token
        if not url:
            raise ValueError("the server's address is missing: set BOTHY_URL, or pass url=")
        if token is None:
            raise ValueError("the token is missing: set BOTHY_TOKEN, or pass token=")
        # The errors quote neither value, since either may hold a secret.
        address = urlsplit(url.strip())
        if address.scheme not in ("http", "https") or not address.hostname or not _parses(url.strip()):
            raise ValueError("the server's address must look like http://127.0.0.1:7420 or https://bothy.example")
        if "@" in address.netloc or address.query or address.fragment:
            raise ValueError('the server\'s address must hold no user name, password, "?" or "#"')
        if not re.fullmatch("[!-~]*", token.strip()):
            raise ValueError("the token holds a space or another character that no token has")
        self.host = address.netloc.lower()
        self.url = f"{address.scheme}://{self.host}{address.path}".rstrip("/").removesuffix("/api/v1")
        self._token = token.strip()

    def request(self, call: Call[object]) -> httpx2.Request:
        """Builds the request, which every attempt sends unchanged."""
        headers = httpx2.Headers({name: _text(value) for name, value in call.headers.items() if value is not None})
        if not re.fullmatch("[!-~]([ -~]*[!-~])?", headers.get(KEY_HEADER, "none")):
            raise ValueError("a key must be printable ASCII, and not empty or with a space at either end")
        headers["User-Agent"] = "bothy-python"
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        if call.body is not None:
            headers["Content-Type"] = call.media_type
        query = urlencode([(name, _text(each)) for name, value in call.query.items() for each in _values(value)], quote_via=quote)
        content = call.body.model_dump_json(exclude_none=True).encode() if isinstance(call.body, Model) else call.body
        return httpx2.Request(call.method, f"{self.url}/api/v1{call.path}{query and '?'}{query}", headers=headers, content=content)


def _parses(url: str) -> bool:
    try:
        httpx2.URL(url)
    except httpx2.InvalidURL:
        return False
    return True


def _values(value: object) -> Iterable[object]:
    if value is None:
        return []
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime.datetime):
        return value.astimezone(datetime.timezone.utc).isoformat()
    return str(value)
