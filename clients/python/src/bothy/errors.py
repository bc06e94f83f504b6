"""The errors that calls raise."""

from . import models


class BothyError(Exception):
    """The base of every error of this package."""


class UnreachableError(BothyError):
    """No usable answer came from `host`. Nothing was changed."""

    def __init__(self, host: str, reason: str, sent: bool = True, transient: bool = True, retry_after: float = 0) -> None:
        super().__init__(host, reason)
        self.host = host
        self.reason = reason
        self._sent = sent
        self._transient = transient
        self._retry_after = retry_after

    def __str__(self) -> str:
        return f"cannot reach {self.host}: {self.reason}"


class OutcomeUnknownError(BothyError):
    """A write was sent and may have landed. To make it take effect once, repeat the call with `key=error.key`.

    Writes to users, projects and tokens have no key.
    """

    def __init__(self, host: str, key: str | None, reason: str) -> None:
        super().__init__(host, key, reason)
        self.host = host
        self.key = key
        self.reason = reason

    def __str__(self) -> str:
        advice = f"Repeat the call with key={self.key!r}." if self.key else "Check before you repeat the call."
        return f"the write was sent to {self.host}, but whether it landed is unknown ({self.reason}). {advice}"


class ContentMismatchError(BothyError):
    """Bytes do not have their size and SHA-256: a file changed during its upload, or a download was damaged."""


class ParsingTimeoutError(BothyError, TimeoutError):
    """Documents were still being parsed when the time ran out."""


class APIError(BothyError):
    """The server refused the request. `code` is stable, `detail` is the cause, and `problem` has every field of the reply."""

    def __init__(self, problem: models.Problem, retry_after: float = 0) -> None:
        super().__init__(problem)
        self.problem = problem
        self.status = problem.status
        self.code = problem.code
        self.detail = problem.detail
        self.hint = problem.hint
        self._retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.detail.rstrip('.')}. {self.hint}".rstrip()


class InvalidRequestError(APIError):
    """The request is malformed, or its key was used for another request."""


class UnauthorizedError(APIError):
    """The token is missing, unknown, expired or revoked."""


class ForbiddenError(APIError):
    """The token does not allow this."""


class NotFoundError(APIError):
    """There is no such thing, or the token cannot see it."""


class AlreadyExistsError(APIError):
    """The name is taken."""


class ConflictError(APIError):
    """The write cannot be merged with what others wrote, so nothing was changed."""

    @property
    def conflicts(self) -> list[models.PathConflict]:
        """Each path in conflict, with both sides, the places where they differ, and who wrote the other side."""
        return self.problem.conflicts


class StaleBaseError(APIError):
    """The base is no longer the head, and the write was not to be merged. For an undo, `problem.preview` is what it would do now."""


class CompactedError(APIError):
    """The version is no longer kept, or belongs to another history. Start again from the head."""


class NotReadyError(APIError):
    """The document is still being parsed."""


class TooLargeError(APIError):
    """The request is over a limit of the server, or of a proxy in front of it."""


class ContractViolationError(APIError):
    """The write breaks a rule of the repository."""

    @property
    def violations(self) -> list[models.Violation]:
        """Each broken rule, with its path and its fix."""
        return self.problem.violations


class OverloadedError(APIError):
    """The server stayed too busy for as long as the client's patience. Nothing was changed."""


class UnavailableError(APIError):
    """The server cannot reach its own storage. Nothing was changed."""
