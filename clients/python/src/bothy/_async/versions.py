"""A repository's head and tags, which its other methods build on."""

from .. import _replies, models, operations
from .session import AsyncSession


class AsyncVersions:
    def __init__(self, session: AsyncSession, project: str, name: str) -> None:
        self._session = session
        self.project = project
        self.name = name

    async def head(self) -> models.Head:
        """Returns the latest version."""
        return await self._session.call(operations.get_head(self.project, self.name))

    async def tags(self) -> list[models.Tag]:
        """Returns the named versions, the newest first."""
        return (await self._session.call(operations.list_tags(self.project, self.name))).items

    async def tag(self, name: str, version: int | None = None) -> models.Tag:
        """Names a version, by default the head, and keeps its content for good."""
        request = models.CreateTagRequest(name=name, version=(await self.head()).version if version is None else version)
        return await self._session.call(operations.create_tag(self.project, self.name, request))

    async def delete_tag(self, name: str) -> None:
        """Deletes a tag. If its version has been compacted and has no other tag, the content is then gone."""
        await self._session.call(operations.delete_tag(self.project, self.name, name))

    async def resolve(self, version: int | str) -> int:
        """Returns the version that a number or a tag's name stands for."""
        if not isinstance(version, str):
            return version
        if version.removeprefix("v").isdecimal():
            return int(version.removeprefix("v"))
        for tag in (await self._session.call(operations.list_tags(self.project, self.name, name=version))).items if version else []:
            return tag.version
        detail = f"{self.project}/{self.name} has no tag {version!r} that this token can see"
        hint = "Give a version's number, or list the tags to see their names."
        raise _replies.api_error(models.Problem(status=404, title="Not Found", code="not_found", missing="tag", detail=detail, hint=hint))

    async def _at(self, version: int | str | None) -> int | None:
        return None if version is None else await self.resolve(version)
