"""When a failed call is tried again. The Go SDK has the same rules."""

import random
import time

from ._call import Call
from .errors import APIError, OutcomeUnknownError, UnreachableError

FIRST_PAUSE = 0.05
_LONGEST_PAUSE = 4.0

# An operation that is in neither set, and is not a GET, is a write that is resent only if it has a key.
_READS = frozenset({"ask", "compareFiles", "createFileLink", "getTexts", "lfsBatch", "locate", "mergeFiles", "previewConsent", "previewInvitation", "startCompaction"})
_REPEATABLE = frozenset({"patchContract", "setMember", "updateCell", "updateProject", "updateUser"})

Failure = APIError | UnreachableError


def is_transient(failure: Failure) -> bool:
    if isinstance(failure, UnreachableError):
        return failure._transient
    return failure.status == 429 or failure.code == "outcome_unknown" or (failure.status > 501 and failure.code != "model_failed")


class Backoff:
    """Paces the attempts of one call."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._since = 0.0
        self._failures = 0

    def next_pause(self, at_least: float = 0) -> float:
        """Returns a pause that grows, with jitter so that refused writers do not return together."""
        ceiling = min(FIRST_PAUSE * (1 << min(self._failures, 10)), _LONGEST_PAUSE)
        self._failures += 1
        # The system's generator leaves a seeded program's random numbers alone.
        return at_least + random.SystemRandom().uniform(ceiling / 2, ceiling)

    def pause_after(self, failure: Failure) -> float | None:
        """Returns the pause before another attempt, or None if there should be none."""
        if not self._failures:
            self._since = time.monotonic()
        limit, pause = self._limit(failure), self.next_pause(failure._retry_after)
        is_first = self._failures == 1 and not failure._retry_after
        return pause if limit > 0 and (is_first or time.monotonic() - self._since + pause <= limit) else None

    def _limit(self, failure: Failure) -> float:
        if not is_transient(failure):
            return 0
        if isinstance(failure, APIError):
            return self._patience if failure.code == "overloaded" else self._patience / 3
        return self._patience / (3 if failure._sent else 20)


class Attempts:
    """Decides whether a call is sent again, and which error it ends with."""

    def __init__(self, call: Call[object], key: str | None, host: str, patience: float) -> None:
        self._key = key
        self._host = host
        self._backoff = Backoff(patience)
        self._is_write = call.method != "GET" and call.operation not in _READS and not getattr(call.body, "dry_run", False)
        # With its version fixed, a tag is the same request even if the head moves.
        is_fixed_tag = call.operation == "createTag" and getattr(call.body, "version", None) is not None
        self._can_resend = key is not None or call.operation in _REPEATABLE or is_fixed_tag
        self._in_doubt = False

    def pause_or_raise(self, failure: Failure) -> float:
        self._in_doubt |= self._is_write and _may_have_landed(failure)
        if self._can_resend or not self._in_doubt:
            pause = self._backoff.pause_after(failure)
            if pause is not None:
                return pause
        # The server gives these refusals only after it has looked up the key, which proves that no earlier attempt landed.
        is_settled = self._key is not None and isinstance(failure, APIError) and failure.status in (409, 410, 422)
        if self._in_doubt and not is_settled:
            raise OutcomeUnknownError(self._host, self._key, str(failure)) from failure
        raise failure


def _may_have_landed(failure: Failure) -> bool:
    if isinstance(failure, UnreachableError):
        return failure._sent
    return failure.status >= 500 and failure.code != "unavailable"
