# Code generated from _async/files.py by "make generate". DO NOT EDIT.
"""Reading and writing files."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack

from .. import changes as change
from .. import models, operations
from .._blocking import on_disk
from .._content import Content
from .._local import LocalFile, Verifier, open_source, saving
from .transfer import Stream, Transfer, open_file
from .versions import Versions


class Files(Versions):
    def read(self, path: str, *, version: int | str | None = None) -> Content:
        """Returns a file's real bytes, and the version that they were read at."""
        return (self.stream(path, version=version)).read()

    def stream(self, path: str, *, version: int | str | None = None) -> Stream:
        """Returns a file of any size in chunks. A large file resumes after a broken connection, and its SHA-256 is verified."""
        return open_file(self._session, self.project, self.name, path, self._at(version))

    def download(self, path: str, destination: LocalFile, *, version: int | str | None = None) -> int:
        """Streams a file to a local path or an open file, and returns the version that was read. A path gets all of the content, or none."""
        stream = self.stream(path, version=version)
        with saving(destination) as file:
            for chunk in stream:
                on_disk(file.write, chunk)
        return stream.version

    def tree(
        self, path: str | None = None, *, recursive: bool = False, authors: bool = False, version: int | str | None = None, page_size: int | None = None
    ) -> Iterator[models.TreeItem]:
        """Lists a folder, or with `recursive` every file below it. A path that names a file lists that file."""
        call = operations.list_tree(self.project, self.name, path=path, recursive=recursive, authors=authors, version=self._at(version), limit=page_size)
        yield from self._session.each(call)

    def submit(
        self,
        changes: Iterable[models.Change],
        *,
        base: int | None = None,
        message: str | None = None,
        reads: Sequence[str] | None = None,
        on_stale: models.OnStale = "replay",
        allow_mass_delete: bool = False,
        dry_run: bool = False,
        key: str | None = None,
    ) -> models.WriteResult:
        """Lands changes as one version: all of them, or none.

        They are merged with what others wrote since `base`, or raise ConflictError. Without a base, no file can be replaced or deleted.
        A change to any of `reads` since the base is also a conflict. Calls with the same `key` within a day take effect once.
        """
        submission = models.Submission.model_validate(
            dict(changes=changes, base=base, message=message, reads=reads, on_stale=on_stale, allow_mass_delete=allow_mass_delete, dry_run=dry_run)
        )
        return self._session.call(operations.submit(self.project, self.name, submission, idempotency_key=key))

    def write(
        self,
        path: str,
        content: str | bytes,
        *,
        base: int | None = None,
        base_text: str | None = None,
        message: str | None = None,
        reads: Sequence[str] | None = None,
        key: str | None = None,
    ) -> models.WriteResult:
        """Creates a file. To replace one, give the version that you read as `base`. Others' changes since then are merged, or raise ConflictError.

        To write again without reading, give the first write's version as `base`, and its text as `base_text`.
        """
        if not isinstance(content, str | bytes | bytearray | memoryview):
            raise TypeError(f"content must be str or bytes, and not {type(content).__name__}. To send a local file, use upload")
        data = content.encode() if isinstance(content, str) else content
        put = self.stage(path, io.BytesIO(data))
        put.base_text = base_text
        return self.submit([put], base=base, message=message, reads=reads, key=key)

    def upload(
        self, path: str, source: LocalFile, *, base: int | None = None, message: str | None = None, reads: Sequence[str] | None = None, key: str | None = None
    ) -> models.WriteResult:
        """Does what `write` does, with content of any size from a local path or the rest of an open file."""
        return self.submit([self.stage(path, source)], base=base, message=message, reads=reads, key=key)

    def stage(self, path: str, source: LocalFile, *, base: int | None = None) -> models.Change:
        """Returns the change that puts a local file at `path`. Large content is uploaded now, so submit the change within a day."""
        with ExitStack() as files:
            content = on_disk(open_source, source, files)
            if content.is_large:
                Transfer(self._session, self.project, self.name, path, content.object).upload(content)
                return models.Change(op="put", path=path, lfs=content.object, base=base)
            content.rewind()
            verifier = Verifier(path, content.object)
            data = verifier.add(on_disk(content.file.read))
            verifier.finish()
            return change.put(path, data, base=base)

    def append(self, path: str, content: str | bytes, *, message: str | None = None, key: str | None = None) -> models.WriteResult:
        """Adds to the end of a file, or creates it. Text starts on a line of its own, and bytes are added as they are."""
        return self.submit([change.append(path, content)], message=message, key=key)

    def edit(self, path: str, old: str, new: str, *, base: int | None = None, message: str | None = None, key: str | None = None) -> models.WriteResult:
        """Replaces `old`, which must occur exactly once, in a text file or a Word file."""
        return self.submit([change.edit(path, old, new)], base=base, message=message, key=key)

    def move(self, path: str, to: str, *, base: int | None = None, message: str | None = None, reads: Sequence[str] | None = None, key: str | None = None) -> models.WriteResult:
        """Moves a file or a folder. It never overwrites."""
        return self.submit([change.move(path, to)], base=base, message=message, reads=reads, key=key)

    def delete(self, path: str, *, base: int, message: str | None = None, key: str | None = None) -> models.WriteResult:
        """Deletes a file or a folder, unless someone has changed it since `base`."""
        return self.submit([change.delete(path)], base=base, message=message, key=key)

    def set_cells(self, path: str, cells: Mapping[str, change.CellValue], *, base: int | None = None, message: str | None = None, key: str | None = None) -> models.WriteResult:
        """Sets cells of a workbook, such as `{"Model!B4": 12}`. None clears a cell. Without a base, it may fill only empty cells."""
        return self.submit([change.set_cells(path, cells)], base=base, message=message, key=key)

    def outcome(self, key: str) -> models.Outcome:
        """Says whether the write with a key has landed. Unlike a resend, it works after any length of time."""
        return self._session.call(operations.get_outcome(self.project, self.name, key))
