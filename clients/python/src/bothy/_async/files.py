"""Reading and writing files."""

import io
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import ExitStack

from .. import changes as change
from .. import models, operations
from .._content import Content
from .._local import LocalFile, Verifier, open_source, saving
from .._nonblocking import on_disk
from .transfer import AsyncStream, AsyncTransfer, open_file
from .versions import AsyncVersions


class AsyncFiles(AsyncVersions):
    async def read(self, path: str, *, version: int | str | None = None) -> Content:
        """Returns a file's real bytes, and the version that they were read at."""
        return await (await self.stream(path, version=version)).read()

    async def stream(self, path: str, *, version: int | str | None = None) -> AsyncStream:
        """Returns a file of any size in chunks. A large file resumes after a broken connection, and its SHA-256 is verified."""
        return await open_file(self._session, self.project, self.name, path, await self._at(version))

    async def download(self, path: str, destination: LocalFile, *, version: int | str | None = None) -> int:
        """Streams a file to a local path or an open file, and returns the version that was read. A path gets all of the content, or none."""
        stream = await self.stream(path, version=version)
        with saving(destination) as file:
            async for chunk in stream:
                await on_disk(file.write, chunk)
        return stream.version

    async def tree(
        self, path: str | None = None, *, recursive: bool = False, authors: bool = False, version: int | str | None = None, page_size: int | None = None
    ) -> AsyncIterator[models.TreeItem]:
        """Lists a folder, or with `recursive` every file below it. A path that names a file lists that file."""
        call = operations.list_tree(self.project, self.name, path=path, recursive=recursive, authors=authors, version=await self._at(version), limit=page_size)
        async for item in self._session.each(call):
            yield item

    async def submit(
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
        return await self._session.call(operations.submit(self.project, self.name, submission, idempotency_key=key))

    async def write(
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
        put = await self.stage(path, io.BytesIO(data))
        put.base_text = base_text
        return await self.submit([put], base=base, message=message, reads=reads, key=key)

    async def upload(
        self, path: str, source: LocalFile, *, base: int | None = None, message: str | None = None, reads: Sequence[str] | None = None, key: str | None = None
    ) -> models.WriteResult:
        """Does what `write` does, with content of any size from a local path or the rest of an open file."""
        return await self.submit([await self.stage(path, source)], base=base, message=message, reads=reads, key=key)

    async def stage(self, path: str, source: LocalFile, *, base: int | None = None) -> models.Change:
        """Returns the change that puts a local file at `path`. Large content is uploaded now, so submit the change within a day."""
        with ExitStack() as files:
            content = await on_disk(open_source, source, files)
            if content.is_large:
                await AsyncTransfer(self._session, self.project, self.name, path, content.object).upload(content)
                return models.Change(op="put", path=path, lfs=content.object, base=base)
            content.rewind()
            verifier = Verifier(path, content.object)
            data = verifier.add(await on_disk(content.file.read))
            verifier.finish()
            return change.put(path, data, base=base)

    async def append(self, path: str, content: str | bytes, *, message: str | None = None, key: str | None = None) -> models.WriteResult:
        """Adds to the end of a file, or creates it. Text starts on a line of its own, and bytes are added as they are."""
        return await self.submit([change.append(path, content)], message=message, key=key)

    async def edit(self, path: str, old: str, new: str, *, base: int | None = None, message: str | None = None, key: str | None = None) -> models.WriteResult:
        """Replaces `old`, which must occur exactly once, in a text file or a Word file."""
        return await self.submit([change.edit(path, old, new)], base=base, message=message, key=key)

    async def move(
        self, path: str, to: str, *, base: int | None = None, message: str | None = None, reads: Sequence[str] | None = None, key: str | None = None
    ) -> models.WriteResult:
        """Moves a file or a folder. It never overwrites."""
        return await self.submit([change.move(path, to)], base=base, message=message, reads=reads, key=key)

    async def delete(self, path: str, *, base: int, message: str | None = None, key: str | None = None) -> models.WriteResult:
        """Deletes a file or a folder, unless someone has changed it since `base`."""
        return await self.submit([change.delete(path)], base=base, message=message, key=key)

    async def set_cells(
        self, path: str, cells: Mapping[str, change.CellValue], *, base: int | None = None, message: str | None = None, key: str | None = None
    ) -> models.WriteResult:
        """Sets cells of a workbook, such as `{"Model!B4": 12}`. None clears a cell. Without a base, it may fill only empty cells."""
        return await self.submit([change.set_cells(path, cells)], base=base, message=message, key=key)

    async def outcome(self, key: str) -> models.Outcome:
        """Says whether the write with a key has landed. Unlike a resend, it works after any length of time."""
        return await self._session.call(operations.get_outcome(self.project, self.name, key))
