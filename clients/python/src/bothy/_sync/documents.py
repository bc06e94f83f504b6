# Code generated from _async/documents.py by "make generate". DO NOT EDIT.
"""Parsed documents, workbooks and search."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from .. import _replies, models, operations
from .._blocking import sleep
from .._call import LARGEST_PAGE
from .._content import Cells, Content
from .._events import EventParser
from .._retry import FIRST_PAUSE
from ..errors import ParsingTimeoutError, UnreachableError
from .versions import Versions

# This is how many seconds the server is asked to hold a request. Proxies often end one that is silent for longer.
_LONGEST_WAIT = 20


class Search:
    """The hits of a search, fetched as the loop needs them.

    After the loop, `complete` is False if some files could not be searched, such as documents that are still being parsed. `unread` names the first of them.
    """

    def __init__(self, pages: Callable[[], Iterator[models.SearchPage]]) -> None:
        self._pages = pages
        self.complete = False
        self.unread: list[models.UnreadDocument] = []

    def __iter__(self) -> Iterator[models.SearchHit]:
        unread: dict[str, models.UnreadDocument] = {}
        self.complete, missed = False, False
        for page in self._pages():
            missed |= page.unread.count > 0
            unread.update((document.path, document) for document in page.unread.items)
            self.unread = list(unread.values())
            yield from page.items
        self.complete = not missed


class Documents(Versions):
    def wait_parsed(self, path: str | None = None, *, version: int | str | None = None, timeout: float = 600) -> list[models.ManifestItem]:
        """Waits until parsing and OCR have ended for a file, a folder or the repository. Each item's `status` says how they ended."""
        deadline = time.monotonic() + timeout
        call = operations.get_manifest(self.project, self.name, path=path, version=self._at(version), limit=LARGEST_PAGE)
        manifest: list[models.ManifestItem] = []
        while True:
            wait = math.floor(max(min(deadline - time.monotonic(), _LONGEST_WAIT), 0))
            page = self._session.call(call.with_query(wait=wait))
            unfinished = [item.path for item in page.items if "pending" in (item.status, item.ocr)]
            if not unfinished:
                manifest += page.items
                if not page.next:
                    return manifest
                call = call.with_query(cursor=page.next)
            elif time.monotonic() >= deadline:
                raise ParsingTimeoutError(f"{unfinished[0]} is still being parsed after {timeout:g} seconds: wait again, or give a longer timeout")
            else:
                sleep(4 * FIRST_PAUSE)

    def parsed_text(self, path: str, *, pages: int | str | None = None, version: int | str | None = None, timeout: float = 600) -> Content:
        """Returns a document's text, or that of pages such as 7 or "2-4". It first waits for parsing."""
        at = (self.head()).version if version is None else self.resolve(version)
        self.wait_parsed(path, version=at, timeout=timeout)
        return self._session.call(operations.get_text(self.project, self.name, path, version=at, pages=None if pages is None else str(pages)))

    def page_image(self, path: str, page: int = 1, *, width: int | None = None, version: int | str | None = None) -> Content:
        """Returns a page of a PDF, or an image, as a PNG."""
        return self._session.call(operations.get_page(self.project, self.name, path, page=page, width=width, version=self._at(version)))

    def cells(self, path: str, range: str | None = None, *, version: int | str | None = None) -> Cells:
        """Returns a workbook's exact values and formulas, or those of a range such as "Model!A1:C9"."""
        call = operations.get_cells(self.project, self.name, path, range=range, version=self._at(version))
        pages = [page for page in self._session.pages(call)]
        return Cells([cell for page in pages for cell in page.items], pages[0].version)

    def search(
        self,
        query: str,
        *paths: str,
        glob: str | Sequence[str] | None = None,
        regex: bool | None = None,
        ignore_case: bool | None = None,
        words: bool | None = None,
        names: bool | None = None,
        files_only: bool | None = None,
        count: bool | None = None,
        context: int | None = None,
        version: int | str | None = None,
        page_size: int | None = None,
    ) -> Search:
        """Finds lines in text files and parsed documents, within `paths` if there are any."""
        call = operations.search(
            self.project,
            self.name,
            query,
            paths=paths,
            glob=glob,
            regex=regex,
            ignore_case=ignore_case,
            words=words,
            names=names,
            files_only=files_only,
            count=count,
            context=context,
        )

        def pages() -> Iterator[models.SearchPage]:
            yield from self._session.pages(call.with_query(version=self._at(version), limit=page_size))

        return Search(pages)

    def explore(self, question: str, path: str | None = None, *, budget_bytes: int | None = None, version: int | str | None = None) -> models.Exploration:
        """Returns the excerpts that are most relevant to a question."""
        return self._session.call(operations.explore(self.project, self.name, question, path=path, budget_bytes=budget_bytes, version=self._at(version)))

    def ask(self, question: str, path: str | None = None, *, version: int | str | None = None) -> models.Answer:
        """Has the server's language model answer from the repository, with citations that the server has checked."""
        call = operations.ask(self.project, self.name, models.AskRequest(question=question, path=path, version=self._at(version)))
        # Events keep the connection alive while the model works.
        reply = self._session.open(replace(call, headers={"Accept": "text/event-stream"}))
        parser = EventParser()
        try:
            for chunk in self._session.chunks(reply):
                for event in parser.feed(chunk):
                    if event.name == b"answer":
                        return models.Answer.model_validate_json(event.data)
                    if event.name == b"error":
                        raise _replies.api_error(models.Problem.model_validate_json(event.data))
        finally:
            reply.close()
        raise UnreachableError(self._session.server.host, "its reply ended before the answer")
