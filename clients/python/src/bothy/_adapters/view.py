"""One reader's view of a repository. The frameworks' interfaces carry no base version, so the view remembers it."""

import base64
import io
import posixpath
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from .. import changes, models
from .._local import LocalFile
from .._sync.repo import Repo
from .._sync.transfer import Stream
from ..errors import CompactedError, ConflictError, NotFoundError

_LONGEST_LINK = 4096


@dataclass(frozen=True)
class _Seen:
    version: int
    # After a merge, the reader knows the text that it wrote, and not the file at this version.
    merged_text: str | None = None
    merged_in: int | None = None
    # A write from here has conflicted, so any new read replaces it.
    is_stale: bool = False
    # The reader has also seen part of a later text, so its line numbers may be either's.
    is_mixed: bool = False
    # The reader does not know all of this text, so it may change parts, but not replace it.
    only_edits: bool = False


def within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


class View:
    """Gives each write the version at which its file was last read or written through this view."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        # A model may call several tools at once, and each must build on the last one's result.
        self.lock = threading.RLock()
        self._seen: dict[str, _Seen] = {}
        self._listed: dict[str, int] = {}

    def entries(self, path: str, *, recursive: bool = False, version: int | None = None) -> list[models.TreeItem]:
        """Lists a folder or a file, without counting that as seen."""
        try:
            return list(self.repo.tree(path or None, recursive=recursive, version=version))
        except NotFoundError as error:
            raise FileNotFoundError(str(error)) from error

    def show(self, path: str, *, recursive: bool = False, only: Callable[[str], bool] | None = None) -> list[models.TreeItem]:
        """Lists for the reader. Deleting what it showed later conflicts with what has been changed or added there since."""
        version = self.head()
        entries = [entry for entry in self.entries(path, recursive=recursive, version=version) if not only or only(entry.path)]
        self._listed.update({entry.path: version for entry in entries if entry.type != "dir"})
        if not only:
            self._listed[path] = version
        return entries

    def kind(self, path: str) -> models.TreeItem | None:
        """Describes a file or a folder, or returns None if there is none."""
        try:
            first = next(self.repo.tree(path or None, page_size=1), None)
        except NotFoundError:
            return None
        # The server also finds a name that is spelled differently, so only the depth tells a file from a folder's first entry.
        return first if first and path and first.path.count("/") == path.count("/") else models.TreeItem(path=path, type="dir", size=0, lfs=False)

    def stream(self, path: str, version: int | None = None) -> Stream:
        """Opens a file, without counting that as seen."""
        try:
            stream = self.repo.stream(path, version=version)
        except NotFoundError as error:
            if version is None and self.kind(path):
                raise IsADirectoryError(f"{path} is a folder") from error
            raise FileNotFoundError(str(error)) from error
        if stream.size <= _LONGEST_LINK and self.entries(path, version=stream.version)[0].type == "symlink":
            raise OSError(f"{path} is a symbolic link: open its target, {stream.read().data.decode(errors='replace')!r}")
        return stream

    def open(self, path: str) -> Stream:
        """Opens a file for the reader. Call `saw` once the reader has its content."""
        try:
            return self.stream(path)
        except FileNotFoundError:
            self._seen.pop(path, None)
            raise

    def saw(self, path: str, version: int, *, whole: bool = True) -> None:
        """Notes a read. A part keeps the earlier base, because the reader knows the other parts only as they were then."""
        with self.lock:
            seen = self._seen.get(path)
            if whole or not seen:
                self._seen[path] = _Seen(version)
            elif seen.is_stale:
                self._seen[path] = _Seen(version, only_edits=True)
            elif seen.merged_in or version != seen.version and any(self.repo.history(path, since_version=seen.version, page_size=1)):
                self._seen[path] = replace(seen, is_mixed=True)

    def edited_unseen(self, path: str) -> None:
        """Notes an edit to a later text than the reader's."""
        if seen := self._seen.get(path):
            self._seen[path] = replace(seen, is_mixed=True, only_edits=True)

    def is_mixed(self, path: str) -> bool:
        return path in self._seen and self._seen[path].is_mixed

    def known_content(self, path: str) -> bytes | None:
        """Returns a file as the reader last had it, or None if the reader has not read it."""
        seen = self._seen.get(path)
        if seen is None:
            return None
        return self.stream(path, seen.version).read().data if seen.merged_text is None else seen.merged_text.encode()

    def known_version(self, path: str) -> int | None:
        return seen.version if (seen := self._seen.get(path)) else None

    def write(self, path: str, content: bytes, *, is_edit: bool = False) -> models.WriteResult:
        return self.land([self.stage(path, io.BytesIO(content), is_edit=is_edit)])

    def stage(self, path: str, source: LocalFile, *, is_edit: bool = False) -> models.Change:
        """Returns the change that replaces what the reader has seen of a file."""
        seen = self._seen.get(path)
        if seen and seen.only_edits and not is_edit:
            raise FileExistsError(f"{path} has changed, and you have not read all of it since. Read it whole before you replace it, or edit a part.")
        change = self.repo.stage(path, source)
        if seen:
            change.base, change.base_text, change.in_place = seen.merged_in or seen.version, seen.merged_text, True
        return change

    def deletions(self, paths: Iterable[str], head: int) -> list[models.Change]:
        """A file that the reader has neither read nor listed is deleted as it is at `head`."""

        def base(path: str) -> int:
            if seen := self._seen.get(path):
                return seen.version
            # The nearest listing counts, since one of a higher folder did not show what is here.
            while path and path not in self._listed:
                path = posixpath.dirname(path)
            return self._listed.get(path, head)

        return [changes.delete(path, base=base(path)) for path in paths]

    def delete(self, path: str) -> None:
        """Deletes a file, or a folder with all of its files."""
        head = self.head()
        self.land(self.deletions((entry.path for entry in self.entries(path, recursive=True, version=head)), head))

    def land(self, batch: Sequence[models.Change]) -> models.WriteResult:
        """Makes one version, and notes what the reader then knows of its files."""
        with self.lock:
            try:
                result = self.repo.submit(batch)
            except (ConflictError, CompactedError) as error:
                self._seen.update({change.path: replace(seen, is_stale=True) for change in batch if (seen := self._seen.get(change.path))})
                for conflict in error.problem.conflicts:
                    if conflict.reason == "no_base":
                        raise FileExistsError(f"{conflict.path} exists, and you have not read it. Read it before you replace it, or delete it first.") from error
                    if conflict.reason == "exists":
                        raise FileExistsError(conflict.message) from error
                    if conflict.reason == "missing" and all(change.base is None for change in batch):
                        raise FileNotFoundError(conflict.message) from error
                raise
            for change in batch:
                self._note(change, result)
            return result

    def _note(self, change: models.Change, result: models.WriteResult) -> None:
        if change.op in ("append", "move"):
            self._carry(change.path, change.to or change.path, result.version)
            return
        if change.op == "edit" and (change.base is None or result.merged):
            return
        before = self._seen.pop(change.path, None)
        if change.op == "delete":
            self._listed.pop(change.path, None)
        elif change.path not in result.merged:
            self._seen[change.path] = _Seen(result.version, only_edits=bool(before and before.only_edits))
        elif before and (text := _text_of(change)) is not None:
            self._seen[change.path] = replace(before, merged_text=text, merged_in=result.version)

    def _carry(self, path: str, to: str, version: int) -> None:
        """After a move or an append, the reader still knows the files that nobody else had changed."""
        known = {name: self._seen.pop(name) for name in list(self._seen) if within(name, path)}
        if not known:
            return
        for item in self.repo.history(path, since_version=min(seen.version for seen in known.values())):
            for name in (name for change in item.changes for name in (change.path, change.from_)):
                if name in known and known[name].version < item.version < version:
                    del known[name]
        self._seen.update({to + name.removeprefix(path): _Seen(version, only_edits=seen.only_edits) for name, seen in known.items()})

    def head(self) -> int:
        try:
            return self.repo.head().version
        except NotFoundError as error:
            raise FileNotFoundError(str(error)) from error


def _text_of(change: models.Change) -> str | None:
    """Returns what a put wrote, if that is UTF-8."""
    try:
        return None if change.base64 is None else base64.b64decode(change.base64).decode()
    except UnicodeDecodeError:
        return None
