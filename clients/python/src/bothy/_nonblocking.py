"""How the async client waits. _blocking is the same for the sync client."""

from collections.abc import Callable
from typing import TypeVar

from anyio import sleep, to_thread

__all__ = ["on_disk", "sleep"]

T = TypeVar("T")


async def on_disk(work: Callable[..., T], *arguments: object) -> T:
    return await to_thread.run_sync(work, *arguments)
