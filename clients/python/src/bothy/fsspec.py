"""An fsspec filesystem, with paths such as bothy://acme/files/sales.csv. It needs the extra "fsspec"."""

import os
import posixpath
from collections.abc import Iterable
from typing import IO, Any

from fsspec import AbstractFileSystem
from fsspec.compression import compr
from fsspec.core import get_compression

from . import changes, models
from ._adapters.localfiles import Download, Upload
from ._adapters.transaction import OneVersion
from ._adapters.view import View
from ._sync.client import Client
from ._sync.transfer import Stream
from .errors import NotFoundError

__all__ = ["BothyFileSystem"]

Info = dict[str, Any]


class _Environment:
    """Puts the default address and token into the key of fsspec's cache of instances, so that a new token takes effect."""

    def __get__(self, *_: object) -> tuple[str | None, str | None]:
        return os.environ.get("BOTHY_URL"), os.environ.get("BOTHY_TOKEN")


class BothyFileSystem(AbstractFileSystem):  # type: ignore[misc]
    """Reads and writes the repositories that a token can reach. `url` and `token` default to BOTHY_URL and BOTHY_TOKEN.

    An instance remembers the version at which it last read each file. A write is merged with what others changed since, or raises
    bothy.ConflictError. Replacing a file that the instance has not read raises FileExistsError.
    """

    protocol = "bothy"
    transaction_type = OneVersion
    _environment = _Environment()
    _extra_tokenize_attributes = ("_environment",)

    def __init__(self, url: str | None = None, token: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.client = Client(url, token)
        self._views: dict[str, View] = {}

    @classmethod
    def _strip_protocol(cls, path: Any) -> Any:
        stripped = super()._strip_protocol(path)
        return stripped if isinstance(stripped, list) else posixpath.normpath("/" + stripped).lstrip("/")

    def ls(self, path: str, detail: bool = True, **_: Any) -> list[Info] | list[str]:
        path = self._strip_protocol(path)
        if "/" in path:
            view, inner = self._locate(path)
            found = [_describe(view, entry) for entry in view.show(inner)]
        else:
            found = [_folder(name) for name in self._top_level(path)]
        return found if detail else [info["name"] for info in found]

    def info(self, path: str, **_: Any) -> Info:
        path = self._strip_protocol(path)
        if "/" not in path:
            self._top_level(path)
            return _folder(path)
        view, inner = self._locate(path)
        if entry := view.kind(inner):
            return _describe(view, entry)
        raise FileNotFoundError(path)

    def exists(self, path: str, **_: Any) -> bool:
        return self._type(path) is not None

    def isfile(self, path: str) -> bool:
        return self._type(path) == "file"

    def ukey(self, path: str) -> str:
        """Changes whenever the file does, which caches rely on. The default would miss a change that keeps the size."""
        view, inner = self._locate(path)
        self.info(path)
        return next((item.commit for item in view.repo.history(inner or None, page_size=1)), "")

    def checksum(self, path: str) -> int:
        return int(self.ukey(path) or "0", 16)

    def open(self, path: str, mode: str = "rb", block_size: int | None = None, cache_options: Any = None, compression: str | None = None, **options: Any) -> Any:
        """The default leaves the file under a compressor to the garbage collector, which would hide a conflict."""
        if mode not in ("wb", "xb", "ab") or not (compression := get_compression(path, compression)):
            return super().open(path, mode, compression=compression, **options)
        file = super().open(path, mode, **options)
        compressor = compr[compression](file, mode=mode[0])
        finish = compressor.close

        def close() -> None:
            finish()
            file.close()

        compressor.close = close
        return compressor

    def cat_file(self, path: str, start: int | None = None, end: int | None = None, **_: Any) -> bytes:
        """A look at one part does not count as a read."""
        with self.open(path, "rb") if start is None and end is None else Download(self._peek(path)) as file:
            first, last, _step = slice(start, end).indices(file.size)
            file.seek(first)
            return bytes(file.read(max(last - first, 0)))

    def head(self, path: str, size: int = 1024) -> bytes:
        return self.cat_file(path, 0, size)

    def tail(self, path: str, size: int = 1024) -> bytes:
        return self.cat_file(path, -size) if size else b""

    def _peek(self, path: str) -> Stream:
        view, inner = self._locate(path)
        self._check_readable(view, inner)
        return view.stream(inner)

    def _check_readable(self, view: View, path: str) -> None:
        if self._intrans:
            self.transaction.check_untouched(view, path)

    def _open(self, path: str, mode: str = "rb", **_: Any) -> Download | Upload:
        view, inner = self._locate(path)
        if mode == "rb":
            self._check_readable(view, inner)
            stream = view.open(inner)
            file = Download(stream)
            view.saw(inner, stream.version)
            return file
        if mode not in ("wb", "xb", "ab"):
            raise ValueError(f"the mode {mode!r} is not supported: read the file, and then open it to write")
        if mode == "xb" and self.exists(path):
            raise FileExistsError(path)

        def save(content: IO[bytes]) -> None:
            if mode == "ab":
                self._land(view, [changes.append(inner, content.read())])
            else:
                self._land(view, [view.stage(inner, content) if mode == "wb" else view.repo.stage(inner, content)])

        return Upload(path, save)

    def pipe_file(self, path: str, value: bytes, mode: str = "overwrite", **_: Any) -> None:
        with self.open(path, "xb" if mode == "create" else "wb") as file:
            file.write(value)

    def cp_file(self, path1: str, path2: str, **_: Any) -> None:
        if not self.isdir(path1):
            view, inner = self._locate(path2)
            self._land(view, [self._copy(path1, view, inner)[0]])

    def mv(self, path1: str | list[str], path2: str | list[str], recursive: bool = False, maxdepth: int | None = None, **_: Any) -> None:
        """Moves files or folders. Within a repository, each move is one step that keeps others' edits."""
        if maxdepth is not None:
            raise ValueError("a folder can only be moved whole: leave out maxdepth")
        if isinstance(path2, list):
            pairs = list(zip(path1, path2, strict=True))
        else:
            sources = self._expand(path1)
            is_into = path2.endswith("/") or self.isdir(path2) or sources != [self._strip_protocol(path1)]
            pairs = [(source, posixpath.join(path2, posixpath.basename(source)) if is_into else path2) for source in sources]
        for source, target in pairs:
            self._move(self._strip_protocol(source), self._strip_protocol(target))

    def rm(self, path: str | list[str], recursive: bool = False, maxdepth: int | None = None) -> None:
        """Deletes files, as one version in each repository."""
        doomed: dict[View, dict[str, None]] = {}
        heads: dict[View, int] = {}
        for name in self._expand(path):
            view, inner = self._locate(name)
            if not recursive and self.isdir(name):
                raise IsADirectoryError(f"{name} is a folder: pass recursive=True")
            head = heads.setdefault(view, view.head())
            files = (entry.path for entry in view.entries(inner, recursive=True, version=head))
            doomed.setdefault(view, {}).update({file: None for file in files if maxdepth is None or file.removeprefix(inner).strip("/").count("/") < maxdepth})
        for view, paths in doomed.items():
            if paths:
                self._land(view, view.deletions(paths, heads[view]))

    def rm_file(self, path: str) -> None:
        view, inner = self._locate(path)
        if self.info(path)["type"] == "directory":
            raise IsADirectoryError(path)
        self._land(view, view.deletions([inner], view.head()))

    def glob(self, path: str, maxdepth: int | None = None, **options: Any) -> Any:
        return super().glob(path, maxdepth, **{**options, "is_shown": False})

    def find(self, path: str, maxdepth: int | None = None, withdirs: bool = False, detail: bool = False, is_shown: bool = True, **options: Any) -> Any:
        """Lists all that is below a folder at one version. The default would take a call for each folder."""
        path = self._strip_protocol(path)
        if "/" not in path or maxdepth is not None and maxdepth < 1:
            return super().find(path, maxdepth, withdirs, detail, **options)
        view, inner = self._locate(path)
        try:
            found = {info["name"]: info for entry in (view.show if is_shown else view.entries)(inner, recursive=maxdepth != 1) for info in [_describe(view, entry)]}
        except FileNotFoundError:
            found = {}
        for name in list(found):
            while len(name := posixpath.dirname(name)) >= len(path) and name not in found:
                found[name] = _folder(name)
        depth = path.count("/") + (maxdepth or float("inf"))
        kept = {name: found[name] for name in sorted(found) if name.count("/") <= depth and (withdirs or found[name]["type"] != "directory")}
        return kept if detail else list(kept)

    def _expand(self, paths: str | list[str]) -> list[str]:
        """A name such as "r[1].csv" means that file if it exists, and is a pattern only otherwise."""
        names = self._strip_protocol(paths if isinstance(paths, list) else [paths])
        return [found for name in names for found in ([name] if self.exists(name) else self.expand_path(name))]

    def _move(self, source: str, target: str) -> None:
        (view, inner), (target_view, target_inner) = self._locate(source), self._locate(target)
        if source == target:
            return
        if view is target_view and not self.isfile(target):
            self._land(view, [changes.move(inner, target_inner)])
            return
        if self.isdir(source):
            raise IsADirectoryError(f"the folder {source} can only move to a new name in its own repository: copy it, and then remove it")
        put, version = self._copy(source, target_view, target_inner)
        delete = changes.delete(inner, base=version)
        if view is target_view:
            self._land(view, [put, delete])
        else:
            self._land(target_view, [put])
            self._land(view, [delete])

    def _copy(self, source: str, target_view: View, target: str) -> tuple[models.Change, int]:
        stream = self._peek(source)
        with Download(stream) as content:
            return target_view.stage(target, content), stream.version

    def _land(self, view: View, batch: list[models.Change]) -> None:
        if self._intrans:
            self.transaction.add(view, batch)
        else:
            view.land(batch)

    def _locate(self, path: str) -> tuple[View, str]:
        project, _, rest = self._strip_protocol(path).partition("/")
        repo, _, inner = rest.partition("/")
        if not repo:
            raise IsADirectoryError(f"{path!r} is not inside a repository: a path is PROJECT/REPO/PATH, such as acme/files/sales.csv")
        return self._views.setdefault(f"{project}/{repo}", View(self.client.repo(project, repo))), inner

    def _top_level(self, project: str) -> Iterable[str]:
        try:
            return [f"{project}/{repo.name}" for repo in self.client.repos(project)] if project else [item.name for item in self.client.projects()]
        except NotFoundError as error:
            raise FileNotFoundError(str(error)) from error

    def _type(self, path: str) -> str | None:
        """Unlike fsspec's defaults, it does not take an outage or a revoked token for a missing file."""
        try:
            return str(self.info(path)["type"])
        except FileNotFoundError:
            return None


def _folder(name: str) -> Info:
    return {"name": name, "type": "directory", "size": 0}


def _describe(view: View, entry: models.TreeItem) -> Info:
    name = f"{view.repo.project}/{view.repo.name}/{entry.path}".rstrip("/")
    return _folder(name) if entry.type == "dir" else {"name": name, "type": "file", "size": entry.size, "islink": entry.type == "symlink"}
