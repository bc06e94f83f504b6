# Code generated from _async/transfer.py by "make generate". DO NOT EDIT.
"""Moving a file's bytes. Large files go through signed links, which never get the token."""

from collections.abc import Iterator, Mapping
from typing import Literal

import httpx2

from .. import _replies, models, operations
from .._blocking import on_disk, sleep
from .._content import Content
from .._local import CHUNK_BYTES, Source, Verifier
from .._retry import Backoff
from ..errors import BothyError, UnreachableError
from .session import Session

# This bounds how often a store may turn down a fresh link.
_MAX_LINK_REFUSALS = 3


class _SignedURL(httpx2.URL):
    """Hides its signature from the HTTP library, which logs every URL."""

    def __str__(self) -> str:
        return super().__str__().partition("?")[0]

    def __repr__(self) -> str:
        return f"URL({str(self)!r})"


class Transfer:
    """Moves one LFS object, through links that it renews."""

    def __init__(self, session: Session, project: str, repo: str, path: str, content: models.LfsObject) -> None:
        self._session = session
        self._project = project
        self._repo = repo
        self._path = path
        self._object = content
        self._backoff = Backoff(session.patience)
        self._refusals = 0

    def upload(self, source: Source) -> None:
        # The server gives no link for content that it already has.
        while link := self._link("upload"):
            try:
                reply = self._follow("PUT", link, {"Content-Length": str(self._object.size)}, self._read(source))
                self._session.body(reply)
                return
            except UnreachableError as failure:
                self._pause_or_raise(failure)

    def download(self, first_link: str) -> Iterator[bytes]:
        """Yields the content. After a broken connection it resumes where it stopped."""
        link: models.LfsAction | None = models.LfsAction(href=first_link, expires_in=0)
        verifier = Verifier(self._path, self._object)
        while link:
            try:
                reply = self._follow("GET", link, {"Range": f"bytes={verifier.count}-"} if verifier.count else {})
                try:
                    repeated = 0 if reply.status_code == 206 else verifier.count
                    for chunk in self._session.chunks(reply):
                        if len(chunk) > repeated:
                            self._backoff, self._refusals = Backoff(self._session.patience), 0
                            yield verifier.add(chunk[repeated:])
                        repeated = max(repeated - len(chunk), 0)
                finally:
                    reply.close()
                break
            except UnreachableError as failure:
                if verifier.is_whole:
                    break
                self._pause_or_raise(failure)
            link = self._link("download")
        verifier.finish()

    def _read(self, source: Source) -> Iterator[bytes]:
        verifier = Verifier(self._path, self._object)
        source.rewind()
        while not verifier.is_whole and (chunk := on_disk(source.file.read, CHUNK_BYTES)):
            yield verifier.add(chunk)
        verifier.finish()

    def _link(self, operation: Literal["upload", "download"]) -> models.LfsAction | None:
        request = models.LfsBatchRequest(operation=operation, objects=[self._object])
        answers = (self._session.call(operations.lfs_batch(self._project, self._repo, request))).objects
        if len(answers) != 1:
            raise BothyError(f"the server was asked for one link and answered for {len(answers)}")
        if error := answers[0].error:
            detail, hint = f"{self._path}: {error.message}", "Only content of a version that is still retained can be fetched."
            problem = models.Problem(status=error.code, title=httpx2.codes.get_reason_phrase(error.code), code="not_found", detail=detail, hint=hint)
            if error.code == 422:
                problem.code, problem.hint = "contract_violation", "Leave the file out, or have an owner change the contract."
                problem.violations = [models.Violation(rule="lfs", path=self._path, message=detail, fix=problem.hint)]
            raise _replies.api_error(problem)
        return (answers[0].actions or {}).get(operation)

    def _follow(self, method: str, link: models.LfsAction, headers: Mapping[str, str], content: Iterator[bytes] | None = None) -> httpx2.Response:
        request = httpx2.Request(method, link.href, headers={"Accept-Encoding": "identity", **(link.header or {}), **headers}, content=content)
        request.url = _SignedURL(request.url)
        reply = self._session.send(request)
        if reply.is_success:
            return reply
        reply.close()
        if reply.status_code < 500 and reply.status_code != 429:
            self._refusals += 1
        reason = f"it answered a link with {reply.status_code} {reply.reason_phrase}"
        raise UnreachableError(_replies.host_of(request), reason, transient=self._refusals < _MAX_LINK_REFUSALS, retry_after=_replies.retry_after(reply))

    def _pause_or_raise(self, failure: UnreachableError) -> None:
        pause = self._backoff.pause_after(failure)
        if pause is None:
            raise failure
        sleep(pause)


class Stream:
    """A file's bytes, in chunks, for one loop. The loop ends without an error only if the content is whole."""

    def __init__(self, chunks: Iterator[bytes], size: int, version: int) -> None:
        self._chunks: Iterator[bytes] | None = chunks
        self.size = size
        self.version = version

    def __iter__(self) -> Iterator[bytes]:
        chunks, self._chunks = self._chunks, None
        if chunks is None:
            raise ValueError("the stream has been read already: ask for a new one")
        return chunks

    def read(self) -> Content:
        """Reads it all into memory."""
        return Content(b"".join([chunk for chunk in self]), self.version)


def open_file(session: Session, project: str, repo: str, path: str, version: int | None) -> Stream:
    def accept(reply: httpx2.Response) -> tuple[httpx2.Response, bytes]:
        return reply, session.body(reply)

    def whole(body: bytes) -> Iterator[bytes]:
        yield body

    reply, body = session.run(operations.get_file(project, repo, path, version=version, direct=True), accept)
    version = _replies.version_of(reply)
    if reply.is_success:
        return Stream(whole(body), len(body), version)
    listed = (session.call(operations.list_tree(project, repo, path=path, version=version))).items
    if len(listed) != 1 or not listed[0].sha256:
        raise BothyError(f"the server gave a link to {path}, but not its SHA-256")
    transfer = Transfer(session, project, repo, path, models.LfsObject(oid=listed[0].sha256, size=listed[0].size))
    return Stream(transfer.download(str(reply.request.url.join(reply.headers["Location"]))), listed[0].size, version)
