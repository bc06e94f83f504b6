"""The client: projects, tokens, and any other operation of the API."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TypeVar, cast
from urllib.parse import unquote

import httpx2
from typing_extensions import Self

from .. import _replies, models, operations
from .._call import Call, Page, Server
from .repo import AsyncRepo
from .session import AsyncSession

T = TypeVar("T")


class AsyncClient:
    """Talks to one server with one token, by default those in BOTHY_URL and BOTHY_TOKEN. It is safe for concurrent use.

    `patience` is how many seconds a call keeps retrying an overloaded server. An outage gets a third of that, and a refused connection a
    twentieth. Zero turns retries off. `stall_timeout` is how many seconds a connection may move no bytes.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, patience: float = 30, stall_timeout: float = 30, transport: httpx2.AsyncBaseTransport | None = None
    ) -> None:
        self._session = AsyncSession(Server(url, token), patience, stall_timeout, transport)

    def __repr__(self) -> str:
        return f"<bothy.AsyncClient of {self.url}>"

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Closes the connections."""
        await self._session.http.aclose()

    @property
    def url(self) -> str:
        """The server's address, with no trailing slash."""
        return self._session.server.url

    def repo(self, project: str, name: str = "files") -> AsyncRepo:
        """Names a repository. It sends nothing."""
        return AsyncRepo(self._session, project, name)

    async def call(self, call: Call[T]) -> T:
        """Sends any call from `bothy.operations`, with the retries that are safe for it."""
        if call.operation == "streamEvents":
            raise ValueError("the stream of events never ends: loop over Repo.events instead")
        if call.operation == "getFile":
            # A large file's bytes come from a link, and are verified.
            project, name = map(unquote, call.path.split("/")[2:4])
            return cast(T, await self.repo(project, name).read(str(call.query["path"]), version=cast("int | None", call.query["version"])))
        return await self._session.call(call)

    def each(self, call: Call[Page[T]]) -> AsyncIterator[T]:
        """Yields the items of any list from `bothy.operations`, and fetches pages as the loop needs them."""
        return self._session.each(call)

    @asynccontextmanager
    async def open(self, call: Call[object]) -> AsyncIterator[httpx2.Response]:
        """Sends a call and gives its reply unread, for a body that is too large for memory, such as a snapshot."""
        if call.operation == "getFile":
            raise ValueError("a large file is not in the reply: use Repo.stream instead")
        reply = await self._session.open(call)
        try:
            yield reply
        except _replies.NETWORK_ERRORS as failure:
            raise _replies.broken(reply.request, failure) from failure
        finally:
            await reply.aclose()

    async def me(self) -> models.Identity:
        """Says whose token this is, and what it allows."""
        return await self.call(operations.get_me())

    def projects(self) -> AsyncIterator[models.Project]:
        """Lists the projects that the token can see."""
        return self.each(operations.list_projects())

    async def create_project(self, name: str) -> models.Project:
        """Creates a project with its repository "files", owned by the caller."""
        return await self.call(operations.create_project(models.CreateProjectRequest(name=name)))

    def repos(self, project: str) -> AsyncIterator[models.Repository]:
        """Lists a project's repositories."""
        return self.each(operations.list_repos(project))

    async def create_repo(self, project: str, name: str, *, kind: models.RepoKind = "files") -> models.Repository:
        """Adds a repository to a project."""
        return await self.call(operations.create_repo(project, models.CreateRepoRequest(name=name, kind=kind)))

    def tokens(self, project: str, *, run: str | None = None) -> AsyncIterator[models.Token]:
        """Lists a project's agent tokens."""
        return self.each(operations.list_agent_tokens(project, run=run))

    async def create_token(
        self,
        project: str,
        agent: str,
        *,
        run: str | None = None,
        read_only: bool = False,
        read_paths: Sequence[str] | None = None,
        write_paths: Sequence[str] | None = None,
        ttl_seconds: int | None = None,
    ) -> models.NewToken:
        """Delegates a token to an agent, for one project and run. The result's `token` is given only this once."""
        if any(paths is not None and not paths for paths in (read_paths, write_paths)):
            raise ValueError("an empty list of paths would set no limit: name at least one path, or pass None for no limit")
        request = models.CreateAgentTokenRequest.model_validate(
            dict(agent=agent, run=run, read_only=read_only or None, read_paths=read_paths, write_paths=write_paths, ttl_seconds=ttl_seconds)
        )
        return await self.call(operations.create_agent_token(project, request))

    async def revoke_token(self, project: str, id: str) -> None:
        """Revokes an agent token. Its uploads and streams end within five seconds."""
        await self.call(operations.revoke_agent_token(project, id))
