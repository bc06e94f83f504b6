# Code generated from _async/repo.py by "make generate". DO NOT EDIT.
"""A repository, with all of its methods."""

from .documents import Documents
from .files import Files
from .history import History


class Repo(Files, Documents, History):
    """Reads and writes one repository. Wherever a method takes a `version`, it also takes a tag's name."""

    def __repr__(self) -> str:
        return f"<bothy.Repo {self.project}/{self.name} at {self._session.server.url}>"
