"""A transaction of the fsspec adapter."""

from pathlib import PurePosixPath
from typing import Any

from fsspec.transaction import Transaction

from .. import models
from .view import View


class OneVersion(Transaction):  # type: ignore[misc]
    """Lands a transaction's changes together."""

    def __init__(self, fs: Any) -> None:
        super().__init__(fs)
        self._view: View | None = None
        self._changes: dict[str, models.Change] = {}
        self._changed: set[PurePosixPath] = set()
        self._above_changed: set[PurePosixPath] = set()

    def add(self, view: View, batch: list[models.Change]) -> None:
        if self._view not in (None, view):
            raise ValueError("a transaction can change only one repository")
        self._view = view
        for change in batch:
            earlier = self._changes.get(change.path)
            paths = [change.path, change.to] if change.to else [change.path]
            if not (earlier and earlier.op == change.op == "put"):
                for path in paths:
                    self.check_untouched(view, path)
            self._changed.update(map(PurePosixPath, paths))
            self._above_changed.update(folder for path in paths for folder in PurePosixPath(path).parents)
            self._changes[change.path] = change

    def check_untouched(self, view: View, path: str) -> None:
        """The server does not have the transaction's changes yet, so it would give a changed file's old content."""
        name = PurePosixPath(path)
        if view is self._view and (name in self._above_changed or not self._changed.isdisjoint([name, *name.parents])):
            raise ValueError(f"this transaction has already changed {path}: end it before you use that path again")

    def complete(self, commit: bool = True) -> None:
        super().complete(commit)
        if commit and self._view:
            self._view.land(list(self._changes.values()))
