"""Telling apart the agents that share one deepagents backend."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

from langgraph._internal._constants import CONFIG_KEY_READ
from langgraph.config import get_config

from .._sync.repo import Repo
from .view import View

# An agent whose view has been dropped must read a file again before it replaces it.
_MOST_VIEWS = 1000


class Views:
    """Keeps a view for each conversation and subagent. With one for all, an agent's read would let another overwrite what it never saw."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._lock = threading.Lock()
        self._views: OrderedDict[Hashable, View] = OrderedDict()

    def current(self) -> View:
        reader = _reader()
        with self._lock:
            view = self._views.setdefault(reader, View(self._repo))
            self._views.move_to_end(reader)
            if len(self._views) > _MOST_VIEWS:
                self._views.popitem(last=False)
            return view

    def is_in_agent(self) -> bool:
        return _reader() is not None


def _reader() -> Hashable:
    try:
        settings = get_config().get("configurable", {})
    except RuntimeError:
        return None  # The program is calling the backend itself.
    # The namespace's last part is the running step, and those before it are the calls that started a subagent.
    subagent = settings.get("checkpoint_ns", "").rpartition("|")[0]
    if thread := settings.get("thread_id"):
        return thread, subagent
    messages = settings[CONFIG_KEY_READ]("messages", False) if CONFIG_KEY_READ in settings else []
    # Without a thread, a conversation is known by the model's first message. A person's may have no id.
    return next((message.id for message in messages if message.type == "ai"), None), subagent
