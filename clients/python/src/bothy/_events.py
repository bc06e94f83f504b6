"""Reading server-sent events."""

from collections.abc import Iterator
from dataclasses import dataclass

from . import models
from ._replies import MAX_REPLY_BYTES
from .errors import BothyError


@dataclass
class Event:
    name: bytes = b""
    id: bytes = b""
    data: bytes = b""


class EventParser:
    """Finds the whole events of one connection. It works on bytes, because users' text may hold Unicode's other line ends."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._event = Event()

    def feed(self, chunk: bytes) -> Iterator[Event]:
        *ended, rest = chunk.split(b"\n")
        for part in ended:
            line = bytes(self._line + part).removesuffix(b"\r")
            self._line.clear()
            field, _, value = line.partition(b":")
            if not line:
                yield self._event
                self._event = Event()
            elif field == b"data":
                self._event.data += value
            elif field == b"id":
                self._event.id = value.strip()
            elif field == b"event":
                self._event.name = value.strip()
        self._line += rest
        if len(self._line) + len(self._event.data) > MAX_REPLY_BYTES:
            raise BothyError(f"the server sent an event of more than {MAX_REPLY_BYTES >> 20} MiB")


class Position:
    """The last version that a stream of events has passed, across connections."""

    def __init__(self, last: int) -> None:
        self.last = last

    def advance(self, event: Event) -> models.HistoryItem | None:
        """Returns the event's version if it is new."""
        if event.name not in (b"", b"message"):
            return None
        if not event.data:
            # An id alone passes over the versions that are outside the token's read paths.
            if event.id.isdigit():
                self.last = max(self.last, int(event.id))
            return None
        item = models.HistoryItem.model_validate_json(event.data)
        if item.version <= self.last:
            return None
        if item.version != self.last + 1:
            raise BothyError(f"the server's events skip from version {self.last} to {item.version}")
        self.last = item.version
        return item
