"""A repository, with all of its methods."""

from .documents import AsyncDocuments
from .files import AsyncFiles
from .history import AsyncHistory


class AsyncRepo(AsyncFiles, AsyncDocuments, AsyncHistory):
    """Reads and writes one repository. Wherever a method takes a `version`, it also takes a tag's name."""

    def __repr__(self) -> str:
        return f"<bothy.AsyncRepo {self.project}/{self.name} at {self._session.server.url}>"
