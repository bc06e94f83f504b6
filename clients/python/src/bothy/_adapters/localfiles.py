"""The open files of the fsspec adapter. Each is a temporary local file, so it can seek, and has one version's content."""

import io
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO


def _temporary() -> io.FileIO:
    with tempfile.TemporaryFile() as file:
        return io.FileIO(os.dup(file.fileno()), "r+")


class Download(io.BufferedReader):
    """A file that has been fetched whole and verified."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        super().__init__(_temporary())
        with open(self.fileno(), "wb", closefd=False) as file:
            file.writelines(chunks)
        self.size = self.seek(0, os.SEEK_END)
        self.seek(0)


class Upload(io.BufferedRandom):
    """A file that is saved when it is closed, unless an error interrupted its writer."""

    def __init__(self, path: str, save: Callable[[IO[bytes]], None]) -> None:
        super().__init__(_temporary())
        self.path = path
        self._save = save
        self._earlier_error = sys.exc_info()[1]
        self._is_abandoned = False

    def close(self) -> None:
        if self.closed:
            return
        # Wrappers, such as those of pandas and of text mode, close this file without saying that their block failed.
        error = sys.exc_info()[1]
        try:
            if error is not self._earlier_error and _is_failure(error):
                warnings.warn(f"{self.path} was not saved, because {type(error).__name__} was raised while it was open", stacklevel=2)
            elif self._is_unfinished_parquet():
                raise OSError(f"{self.path} was not saved, because its writer did not finish it")
            else:
                self.seek(0)
                self._save(self)
        except Exception as failure:
            # Python drops this error if it is the garbage collector that closes the file.
            if self._is_abandoned:
                warnings.warn(f"{self.path} was not saved: {failure}", stacklevel=2)
            raise
        finally:
            super().close()

    def _is_unfinished_parquet(self) -> bool:
        """pyarrow closes its file before it raises an error."""
        self.seek(max(self.seek(0, os.SEEK_END) - 4, 0))
        return self.path.endswith(".parquet") and (self.tell() == 0 or self.read() not in (b"PAR1", b"PARE"))

    def _dealloc_warn(self, _: object) -> None:
        """A text wrapper calls this when it is collected."""
        self._is_abandoned = True

    def __del__(self) -> None:
        self._is_abandoned = True
        with suppress(Exception):
            self.close()

    def commit(self) -> None:
        """A transaction calls this as it ends. A wrapper of an open file may still hold some of its content."""
        if not self.closed:
            raise ValueError(f"{self.path} is still open, so nothing was saved: close it before the transaction ends")

    def discard(self) -> None:
        super().close()


def _is_failure(error: BaseException | None) -> bool:
    return bool(error.code) if isinstance(error, SystemExit) else not isinstance(error, GeneratorExit | None)
