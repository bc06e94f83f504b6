"""How the sync client waits. _nonblocking is the same for the async client."""

from collections.abc import Callable
from time import sleep
from typing import TypeVar

__all__ = ["on_disk", "sleep"]

T = TypeVar("T")


def on_disk(work: Callable[..., T], *arguments: object) -> T:
    return work(*arguments)
