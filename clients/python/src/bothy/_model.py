"""The base class of the generated models."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict

_SECRET_FIELDS = frozenset({"credential", "header", "href", "texts"})
_SECRET_ENDINGS = ("token", "password", "secret")


class Model(BaseModel):
    """A part of a request or a reply. Its repr leaves out tokens, passwords and signed links, so it is safe to log."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True, hide_input_in_errors=True, defer_build=True)

    def __repr_args__(self) -> Iterable[tuple[str | None, Any]]:
        return [(name, "***" if self._is_secret(name or "", value) else value) for name, value in super().__repr_args__() if value is not None]

    def _is_secret(self, name: str, value: object) -> bool:
        if name == "code":
            # An error's code is public. The others are one-time codes, which sign someone in.
            return isinstance(value, str) and not hasattr(self, "status")
        if name == "url":
            return "?" in str(value) or "#" in str(value)
        return name in _SECRET_FIELDS or (name.endswith(_SECRET_ENDINGS) and isinstance(value, str))
