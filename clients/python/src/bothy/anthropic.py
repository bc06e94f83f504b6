"""Anthropic's memory tool, kept in a repository. It needs the extra "anthropic"."""

import posixpath

import anyio.to_thread
from anthropic.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool, BetaAsyncAbstractMemoryTool
from anthropic.types.beta import (
    BetaCacheControlEphemeralParam,
    BetaMemoryTool20250818Command,
    BetaMemoryTool20250818CreateCommand,
    BetaMemoryTool20250818DeleteCommand,
    BetaMemoryTool20250818InsertCommand,
    BetaMemoryTool20250818RenameCommand,
    BetaMemoryTool20250818StrReplaceCommand,
    BetaMemoryTool20250818ViewCommand,
)

from . import changes
from ._adapters import editing
from ._adapters.view import View, within
from ._sync.repo import Repo

__all__ = ["AsyncMemoryTool", "MemoryTool"]

_ROOT = "memories"
_LONGEST_VIEW = 100_000
_MERGED = " It also holds someone else's change, which you can view."


class MemoryTool(BetaAbstractMemoryTool):
    """Maps /memories to a repository, or to one `folder` of it. Make one for each conversation, since it remembers what its model has viewed.

    A change is merged with what others wrote since that view. A conflict is an error for the model, and changes nothing.
    """

    def __init__(self, repo: Repo, folder: str = "", *, cache_control: BetaCacheControlEphemeralParam | None = None) -> None:
        super().__init__(cache_control=cache_control)
        self._view = View(repo)
        self._folder = editing.relative(folder)

    def execute(self, command: BetaMemoryTool20250818Command) -> str:
        try:
            return str(super().execute(command))
        except editing.FAILURES as error:
            raise ToolError(editing.explain(error)) from error

    def view(self, command: BetaMemoryTool20250818ViewCommand) -> str:
        path = self._locate(command.path, may_be_root=True)
        if path == self._folder:
            return self._list(path)
        try:
            content = self._view.open(path).read()
        except IsADirectoryError:
            return self._list(path)
        lines = _lines(editing.decode(path, content.data))
        first, last = command.view_range or (1, -1)
        if command.view_range and not (1 <= first <= max(len(lines), 1) and (last == -1 or last >= first)):
            raise ValueError(f"view_range must be [first, last] within the file's {len(lines)} lines, with -1 for its end")
        shown, size = [], 0
        for number, line in enumerate(lines[first - 1 : None if last == -1 else last], first):
            if size > _LONGEST_VIEW:
                break
            shown.append(f"{number:6}\t" + line.rstrip("\r\n"))
            size += len(line)
        self._view.saw(path, content.version, whole=len(shown) == len(lines))
        if size > _LONGEST_VIEW and first + len(shown) <= len(lines):
            shown.append(f"[The file has {len(lines)} lines. Use view_range for the rest.]")
        return "\n".join([f"{command.path}, with line numbers:", *shown])

    def create(self, command: BetaMemoryTool20250818CreateCommand) -> str:
        merged = editing.write_text(self._view, self._locate(command.path), command.file_text)
        return f"Saved {command.path}." + _MERGED * merged

    def str_replace(self, command: BetaMemoryTool20250818StrReplaceCommand) -> str:
        _, merged = editing.replace(self._view, self._locate(command.path), command.old_str, command.new_str or "")
        return f"Edited {command.path}." + _MERGED * merged

    def insert(self, command: BetaMemoryTool20250818InsertCommand) -> str:
        path = self._locate(command.path)
        if command.insert_line != 0 and self._view.known_version(path) is None:
            raise ValueError(f"View {command.path} first. Others may have changed it, so its line numbers are not known.")

        editing.check_not_mixed(self._view, path)

        def change(text: str) -> str:
            mark = "\ufeff" * text.startswith("\ufeff")
            lines = _lines(text.removeprefix(mark))
            if not 0 <= command.insert_line <= len(lines):
                raise ValueError(f"insert_line must be from 0 to {len(lines)}. View {command.path} to see its lines")
            before, after = "".join(lines[: command.insert_line]), "".join(lines[command.insert_line :])
            start = "\n" if before and not before.endswith("\n") else ""
            return mark + before + editing.with_line_ends_of(text, start + command.insert_text.removesuffix("\n") + "\n") + after

        return f"Edited {command.path}." + _MERGED * editing.rewrite(self._view, path, change)

    def delete(self, command: BetaMemoryTool20250818DeleteCommand) -> str:
        self._view.delete(self._locate(command.path))
        return f"Deleted {command.path}."

    def rename(self, command: BetaMemoryTool20250818RenameCommand) -> str:
        self._view.land([changes.move(self._locate(command.old_path), self._locate(command.new_path))])
        return f"Renamed {command.old_path} to {command.new_path}."

    def _list(self, folder: str) -> str:
        try:
            entries = self._view.show(folder, recursive=True)
        except FileNotFoundError:
            # A folder without files does not exist. A missing repository is still an error.
            self._view.head()
            entries = []
        sizes: dict[str, int] = {}
        for entry in entries:
            parts = entry.path.removeprefix(folder).lstrip("/").split("/")
            if not any(part.startswith(".") for part in parts):
                name = "/".join(parts[:2]) + "/" * (len(parts) > 2)
                sizes[name] = sizes.get(name, 0) + entry.size
        shown = posixpath.join("/", _ROOT, folder.removeprefix(self._folder).lstrip("/")).rstrip("/")
        return "\n".join([f"{shown}, two levels deep, with sizes in bytes:", *(f"{size}\t{shown}/{name}" for name, size in sizes.items())]) if sizes else f"{shown} is empty."

    def _locate(self, path: str, *, may_be_root: bool = False) -> str:
        inner = editing.relative(path)
        if not within(inner, _ROOT) or inner == _ROOT and not may_be_root:
            raise ValueError(f"{path} is not inside /{_ROOT}")
        return posixpath.join(self._folder, inner.removeprefix(_ROOT).lstrip("/")).rstrip("/")


class AsyncMemoryTool(BetaAsyncAbstractMemoryTool):
    """Is MemoryTool for AsyncAnthropic. It takes the same Repo, and calls it in a worker thread."""

    def __init__(self, repo: Repo, folder: str = "", *, cache_control: BetaCacheControlEphemeralParam | None = None) -> None:
        super().__init__(cache_control=cache_control)
        self._tool = MemoryTool(repo, folder)

    async def _run(self, command: BetaMemoryTool20250818Command) -> str:
        return await anyio.to_thread.run_sync(self._tool.execute, command)

    view = create = str_replace = insert = delete = rename = _run


def _lines(text: str) -> list[str]:
    """Unlike splitlines, it ends a line only at LF, as editors and the server do."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + [rest] * bool(rest)
