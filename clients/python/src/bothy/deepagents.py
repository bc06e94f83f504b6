"""A backend that gives a deepagents agent a repository as its files. It needs the extra "deepagents"."""

import base64
import posixpath
import re

from deepagents.backends import StateBackend
from deepagents.backends.protocol import (
    DeleteResult,
    EditResult,
    FileData,
    FileDownloadResponse,
    FileInfo,
    FileUploadResponse,
    GlobResult,
    GrepMatch,
    GrepResult,
    LsResult,
    ReadResult,
    WriteResult,
)
from deepagents.backends.utils import compile_grep_include_glob, slice_read_response

from . import models
from ._adapters import editing
from ._adapters.conversation import Views
from ._adapters.editing import FAILURES, explain, relative
from ._sync.repo import Repo
from .errors import ForbiddenError, NotFoundError

__all__ = ["BothyBackend"]

# deepagents saves conversations and long tool results at these paths. They stay in the agent's state, where the project's members cannot read them.
_PRIVATE = re.compile(r"/(conversation_history|large_tool_results)(/|$)|/blobs/[0-9a-f]{64}$")
_LARGEST_READ = 32 << 20
_PARSING_SECONDS = 60
# A search names only this many of the files that it could not read.
_UNREAD_NAMED = 20


# deepagents keeps files in an agent's state only for this base class.
class BothyBackend(StateBackend):
    """Maps "/" to a repository. Each change is a version, which is merged with what others wrote since the agent read the file.

    A conflict, or replacing a file that the agent has not read, is an error for the model, and changes nothing.
    """

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._views = Views(repo)

    def ls(self, path: str) -> LsResult:
        if _PRIVATE.match(path):
            return super().ls(path)
        try:
            entries = self._views.current().show(relative(path))
        except FAILURES as error:
            return LsResult(error=explain(error))
        if relative(path) and entries and entries[0].path.count("/") == relative(path).count("/"):
            return LsResult(error=f"not_a_directory: {path} is a file")
        return LsResult(entries=[_info(entry) for entry in entries])

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> ReadResult:
        if _PRIVATE.match(file_path):
            return super().read(file_path, offset, limit)
        try:
            return self._read(relative(file_path), offset, limit)
        except FAILURES as error:
            return ReadResult(error=explain(error))

    def _read(self, path: str, offset: int, limit: int) -> ReadResult:
        view = self._views.current()
        stream = view.open(path)
        if editing.extension(path) in editing.DOCUMENTS:
            text = self._repo.parsed_text(path, version=stream.version, timeout=_PARSING_SECONDS).text
        elif stream.size > _LARGEST_READ:
            raise ValueError(f"{path} is larger than {_LARGEST_READ >> 20} MiB: use grep on it")
        elif editing.extension(path) in editing.IMAGES:
            return ReadResult(file_data=FileData(content=base64.b64encode(stream.read().data).decode(), encoding="base64"))
        else:
            text = editing.decode(path, stream.read().data)
        result = slice_read_response(FileData(content=text, encoding="utf-8"), offset, limit)
        if not result.error and not result.no_lines_requested:
            view.saw(path, stream.version, whole=offset <= 0 and result.next_offset is None)
        return result

    def grep(self, pattern: str, path: str | None = None, glob: str | None = None, *, max_count: int | None = None) -> GrepResult:
        if _PRIVATE.match(path or ""):
            return super().grep(pattern, path, glob, max_count=max_count)
        try:
            return self._grep(pattern, relative(path or ""), glob, max_count)
        except FAILURES as error:
            return GrepResult(error=explain(error))

    def _grep(self, pattern: str, folder: str, glob: str | None, max_count: int | None) -> GrepResult:
        def is_wanted(path: str) -> bool:
            return not glob or compile_grep_include_glob(glob)(_below(folder, path))

        matches: list[GrepMatch] = []
        hits = self._repo.search(re.escape(pattern), *filter(None, [folder]), regex=True)
        for hit in hits:
            if is_wanted(hit.path):
                if len(matches) == max_count:
                    return GrepResult(matches=matches, truncated=True)
                matches.append(GrepMatch(path="/" + hit.path, line=hit.line, text=hit.text))
        missed = [f"/{file.path} ({file.status})" for file in hits.unread if is_wanted(file.path) and file.status != "binary"]
        if len(hits.unread) >= _UNREAD_NAMED:
            missed.append("perhaps more")
        return GrepResult(matches=matches, error=f"Matches may be missing. These files could not be searched in full: {', '.join(missed)}" if missed else None)

    def glob(self, pattern: str, path: str | None = None) -> GlobResult:
        if _PRIVATE.match(path or ""):
            return super().glob(pattern, path)
        try:
            folder, matches = relative(path or ""), compile_grep_include_glob(pattern)
            return GlobResult(matches=[_info(entry) for entry in self._views.current().show(folder, recursive=True, only=lambda file: matches(_below(folder, file)))])
        except FAILURES as error:
            return GlobResult(error=explain(error))

    def write(self, file_path: str, content: str) -> WriteResult:
        if _PRIVATE.match(file_path):
            return super().write(file_path, content)
        try:
            editing.write_text(self._views.current(), relative(file_path), content)
        except FAILURES as error:
            return WriteResult(error="Error: " + explain(error))
        return WriteResult(path=file_path)

    def edit(self, file_path: str, old_string: str, new_string: str, replace_all: bool = False) -> EditResult:
        if _PRIVATE.match(file_path):
            return super().edit(file_path, old_string, new_string, replace_all)
        try:
            count, _ = editing.replace(self._views.current(), relative(file_path), old_string, new_string, everywhere=replace_all)
        except FAILURES as error:
            return EditResult(error="Error: " + explain(error))
        return EditResult(path=file_path, occurrences=count)

    def delete(self, file_path: str) -> DeleteResult:
        if _PRIVATE.match(file_path):
            return super().delete(file_path)
        try:
            if not (path := relative(file_path)):
                raise ValueError("the whole workspace cannot be deleted: name a file or a folder")
            self._views.current().delete(path)
        except FAILURES as error:
            return DeleteResult(error="Error: " + explain(error))
        return DeleteResult(path=file_path)

    def upload_files(self, files: list[tuple[str, bytes]]) -> list[FileUploadResponse]:
        return [self._upload(path, content) for path, content in files]

    def _upload(self, path: str, content: bytes) -> FileUploadResponse:
        if _PRIVATE.match(path):
            return super().upload_files([(path, content)])[0]
        try:
            self._views.current().write(relative(path), content)
        except FAILURES as error:
            return FileUploadResponse(path, _code(error))
        return FileUploadResponse(path)

    def download_files(self, paths: list[str]) -> list[FileDownloadResponse]:
        return [self._download(path) for path in paths]

    def _download(self, path: str) -> FileDownloadResponse:
        if _PRIVATE.match(path):
            return super().download_files([path])[0]
        try:
            view = self._views.current()
            content = view.open(relative(path)).read()
        except FAILURES as error:
            return FileDownloadResponse(path, error=_code(error))
        # Middleware downloads files that the model may never see, so this must not replace the base of the model's own read.
        view.saw(relative(path), content.version, whole=not self._views.is_in_agent())
        return FileDownloadResponse(path, content.data)


def _info(entry: models.TreeItem) -> FileInfo:
    is_dir = entry.type == "dir"
    return FileInfo(path=f"/{entry.path}{'/' if is_dir else ''}", is_dir=is_dir, size=entry.size)


def _below(folder: str, path: str) -> str:
    return posixpath.basename(path) if path == folder else path.removeprefix(folder).lstrip("/")


def _code(error: Exception) -> str:
    if isinstance(error, FileNotFoundError | NotFoundError):
        return "file_not_found"
    if isinstance(error, IsADirectoryError):
        return "is_directory"
    if isinstance(error, ForbiddenError):
        return "permission_denied"
    return "invalid_path" if isinstance(error, ValueError) else explain(error)
