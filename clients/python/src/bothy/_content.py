"""What reads return: content, with the version that it came from."""

from dataclasses import dataclass, field

from . import models


@dataclass(frozen=True)
class Content:
    """The bytes of a file. Pass `version` as the `base` of a write that is built on them."""

    data: bytes = field(repr=False)
    version: int

    @property
    def text(self) -> str:
        """The bytes as UTF-8, with line ends and any byte order mark kept. Other encodings raise UnicodeDecodeError."""
        return self.data.decode()


@dataclass(frozen=True)
class Cells:
    """Cells of a workbook. Pass `version` as the `base` of `set_cells`."""

    items: list[models.SheetCell]
    version: int
