"""The local side of a transfer: reading, checking and saving bytes."""

import hashlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from . import models
from .errors import ContentMismatchError

CHUNK_BYTES = 1 << 20
# The server may keep text of up to this size outside LFS, where it merges. So it has to see such text in the submit.
_LARGEST_TEXT = 32 << 20
_LARGEST_INLINE_BINARY = 1 << 20

LocalFile = str | os.PathLike[str] | IO[bytes]


class Verifier:
    """Checks the size and hash of content. It raises before the last bytes are passed on, so that no reader takes wrong content for whole."""

    def __init__(self, path: str, expected: models.LfsObject) -> None:
        self._path = path
        self._expected = expected
        self._sum = hashlib.sha256()
        self.count = 0

    @property
    def is_whole(self) -> bool:
        return self.count >= self._expected.size

    def add(self, chunk: bytes) -> bytes:
        self._sum.update(chunk)
        self.count += len(chunk)
        if self.is_whole:
            self.finish()
        return chunk

    def finish(self) -> None:
        if (self.count, self._sum.hexdigest()) != (self._expected.size, self._expected.oid):
            raise ContentMismatchError(f"the content of {self._path} does not match its size and SHA-256: it changed or was damaged during the transfer")


class Source:
    """Content to upload, which can be read again for each attempt."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self._start = file.tell()
        digest, size, is_binary = hashlib.sha256(), 0, False
        while chunk := file.read(CHUNK_BYTES):
            is_binary |= size == 0 and b"\0" in chunk[:8000]
            digest.update(chunk)
            size += len(chunk)
        self.object = models.LfsObject(oid=digest.hexdigest(), size=size)
        self.is_large = size > (_LARGEST_INLINE_BINARY if is_binary else _LARGEST_TEXT)

    def rewind(self) -> None:
        self.file.seek(self._start)


def open_source(source: LocalFile, files: ExitStack) -> Source:
    """Opens and hashes content. What cannot seek, such as a pipe, is first copied to a temporary file."""
    file = files.enter_context(open(source, "rb")) if isinstance(source, str | os.PathLike) else source
    if not hasattr(file, "read") or not isinstance(file.read(0), bytes):
        raise TypeError('the source must be a local path, or a file that was opened with "rb". To send bytes or text, use write')
    if not (hasattr(file, "seekable") and file.seekable()):
        copy = files.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(file, copy, CHUNK_BYTES)
        copy.seek(0)
        return Source(copy)
    content = Source(file)
    if content.object.size == 0 and file.tell() > 0:
        raise ValueError("the source is at its end, so it would upload nothing: call seek(0) first")
    # A caller who repeats the call must send the same content.
    files.callback(content.rewind)
    return content


@contextmanager
def saving(destination: LocalFile) -> Iterator[IO[bytes]]:
    """Gives a file to write to. A path gets its new content only if the block succeeds."""
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    if os.path.exists(destination) and not os.path.isfile(destination):
        # A device or a pipe must not be replaced.
        with open(destination, "wb") as device:
            yield device
        return
    target = Path(destination).resolve()
    partial = target.with_name(f".bothy-{secrets.token_hex(8)}.part")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
