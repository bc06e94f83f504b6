"""The Python client of Bothy, shared workspaces for people and AI agents.

A Client manages projects and tokens, and a Repo reads and writes one repository. AsyncClient and AsyncRepo have the same methods.
The module operations has every route of the REST API, and models has their types.
"""

from . import changes, models, operations
from ._async.client import AsyncClient
from ._async.documents import AsyncSearch
from ._async.repo import AsyncRepo
from ._async.transfer import AsyncStream
from ._call import Call
from ._content import Cells, Content
from ._sync.client import Client
from ._sync.documents import Search
from ._sync.repo import Repo
from ._sync.transfer import Stream
from .changes import Formula
from .errors import (
    AlreadyExistsError,
    APIError,
    BothyError,
    CompactedError,
    ConflictError,
    ContentMismatchError,
    ContractViolationError,
    ForbiddenError,
    InvalidRequestError,
    NotFoundError,
    NotReadyError,
    OutcomeUnknownError,
    OverloadedError,
    ParsingTimeoutError,
    StaleBaseError,
    TooLargeError,
    UnauthorizedError,
    UnavailableError,
    UnreachableError,
)

__all__ = [
    "APIError",
    "AlreadyExistsError",
    "AsyncClient",
    "AsyncRepo",
    "AsyncSearch",
    "AsyncStream",
    "BothyError",
    "Call",
    "Cells",
    "Client",
    "CompactedError",
    "ConflictError",
    "Content",
    "ContentMismatchError",
    "ContractViolationError",
    "ForbiddenError",
    "Formula",
    "InvalidRequestError",
    "NotFoundError",
    "NotReadyError",
    "OutcomeUnknownError",
    "OverloadedError",
    "ParsingTimeoutError",
    "Repo",
    "Search",
    "StaleBaseError",
    "Stream",
    "TooLargeError",
    "UnauthorizedError",
    "UnavailableError",
    "UnreachableError",
    "changes",
    "models",
    "operations",
]
