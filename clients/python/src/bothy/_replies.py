"""What replies and broken connections mean."""

import email.utils
import ssl
import time
from typing import TypeVar, cast

import httpx2
import pydantic

from . import errors, models
from ._content import Content
from ._model import Model

T = TypeVar("T")

# This bounds what is held in memory. It is above the history item of the largest submit.
MAX_REPLY_BYTES = 256 << 20
# Some releases of httpx2 let an error of TLS through as it is.
NETWORK_ERRORS = (httpx2.RequestError, ssl.SSLError)

_ERRORS: dict[str, type[errors.APIError]] = {
    "invalid_request": errors.InvalidRequestError,
    "idempotency_key_reused": errors.InvalidRequestError,
    "unauthorized": errors.UnauthorizedError,
    "forbidden": errors.ForbiddenError,
    "not_found": errors.NotFoundError,
    "already_exists": errors.AlreadyExistsError,
    "conflict": errors.ConflictError,
    "stale_base": errors.StaleBaseError,
    "base_compacted": errors.CompactedError,
    "version_compacted": errors.CompactedError,
    "history_changed": errors.CompactedError,
    "not_ready": errors.NotReadyError,
    "too_large": errors.TooLargeError,
    "contract_violation": errors.ContractViolationError,
    "overloaded": errors.OverloadedError,
    "unavailable": errors.UnavailableError,
}


def host_of(request: httpx2.Request) -> str:
    """Errors name only the host, since the rest of a link is a secret."""
    return request.url.netloc.decode()


def api_error(problem: models.Problem, retry_after: float = 0) -> errors.APIError:
    return _ERRORS.get(problem.code, errors.APIError)(problem, retry_after)


def not_bothy(reply: httpx2.Response, evidence: str) -> errors.UnreachableError:
    return errors.UnreachableError(host_of(reply.request), f"what answers there is not Bothy's API: {evidence}", sent=False, transient=False)


def broken(request: httpx2.Request, failure: Exception) -> errors.UnreachableError:
    unsent = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError, httpx2.UnsupportedProtocol)
    cause: BaseException | None = failure
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    reason = "the connection stalled" if isinstance(failure, httpx2.TimeoutException) else str(failure) or "the connection broke"
    return errors.UnreachableError(host_of(request), reason, sent=not isinstance(failure, unsent), transient=cause is None)


def refusal(reply: httpx2.Response, body: bytes) -> errors.BothyError:
    """Reads a failed reply, which may come from a load balancer or from some other server."""
    status, host, wait = reply.status_code, host_of(reply.request), retry_after(reply)
    try:
        return api_error(models.Problem.model_validate_json(body), wait)
    except pydantic.ValidationError:
        answer = f"answered {status} {reply.reason_phrase}"
    from_proxy = {429: ("overloaded", "Try again shortly."), 413: ("too_large", "Send less at once, or raise the limit of the proxy in front of the server.")}
    if status in from_proxy:
        code, hint = from_proxy[status]
        return api_error(models.Problem(status=status, title=reply.reason_phrase, code=code, detail=f"{host} {answer}", hint=hint), wait)
    if status < 400:
        return not_bothy(reply, f"it redirects to {reply.headers.get('Location', '').partition('?')[0]!r}")
    if status < 500:
        return not_bothy(reply, f"it {answer}")
    return errors.UnreachableError(host, f"it {answer}", retry_after=wait)


def retry_after(reply: httpx2.Response) -> float:
    value = reply.headers.get("Retry-After", "")
    if value.isdecimal():
        return float(value)
    try:
        return max(email.utils.parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return 0


def version_of(reply: httpx2.Response) -> int:
    value = reply.headers.get("Bothy-Version", "")
    if not value.isdecimal():
        raise not_bothy(reply, "its reply names no version")
    return int(value)


def decode(kind: type[T], reply: httpx2.Response, body: bytes) -> T:
    """Turns a successful reply into what its operation returns."""
    if kind is Content:
        return cast(T, Content(body, version_of(reply)))
    if kind is bytes:
        return cast(T, body)
    if not issubclass(kind, Model):
        if body:
            raise not_bothy(reply, "its reply should be empty")
        return cast(T, None)
    try:
        return cast(T, kind.model_validate_json(body))
    except pydantic.ValidationError as failure:
        if not reply.headers.get("Content-Type", "").startswith("application/json"):
            raise not_bothy(reply, "its reply is not JSON") from None
        # The reply may have been cut off on its way, after a write landed.
        raise errors.UnreachableError(host_of(reply.request), f"its reply is not a whole {kind.__name__}") from failure
