"""The changes that `Repo.submit` lands as one version. A change's `base` is the version that its path was read at, if not the submit's."""

import base64
import datetime
import decimal
import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass

from . import models


@dataclass(frozen=True)
class Formula:
    """A cell's formula, such as `Formula("=SUM(B2:B9)")`. A plain string stays text, even if it starts with "="."""

    text: str


CellValue = str | float | bool | decimal.Decimal | datetime.date | Formula | None


def put(path: str, content: str | bytes, *, base: int | None = None, base_text: str | None = None) -> models.Change:
    """Writes a whole file. Text is stored as UTF-8. For large content, use `Repo.stage`."""
    return _with_content(models.Change(op="put", path=path, base=base, base_text=base_text), content)


def append(path: str, content: str | bytes) -> models.Change:
    """Adds to the end of a file, or creates it. Text starts on a line of its own, and bytes are added as they are."""
    return _with_content(models.Change(op="append", path=path), content)


def edit(path: str, old: str, new: str, *, base: int | None = None) -> models.Change:
    """Replaces `old`, which must occur exactly once, in a text file or a Word file."""
    return models.Change(op="edit", path=path, old=old, new=new, base=base)


def move(path: str, to: str, *, base: int | None = None) -> models.Change:
    """Moves a file or a folder. It never overwrites."""
    return models.Change(op="move", path=path, to=to, base=base)


def delete(path: str, *, base: int | None = None) -> models.Change:
    """Deletes a file or a folder. It needs a base, here or in the submit."""
    return models.Change(op="delete", path=path, base=base)


def set_cells(path: str, cells: Mapping[str, CellValue], *, base: int | None = None) -> models.Change:
    """Sets cells of a workbook, such as `{"Model!B4": 12}`. None clears a cell. Without a base, it may fill only empty cells."""
    return models.Change(op="set_cells", path=path, cells=[_cell_edit(cell, value) for cell, value in cells.items()], base=base)


def _with_content(change: models.Change, content: str | bytes) -> models.Change:
    if isinstance(content, str):
        change.text = content
    else:
        change.base64 = base64.b64encode(content).decode()
    return change


def _cell_edit(cell: str, value: object) -> models.CellEdit:
    match value:
        case None:
            return models.CellEdit(cell=cell, value="")
        case Formula():
            return models.CellEdit(cell=cell, formula=value.text)
        case datetime.date():
            return models.CellEdit(cell=cell, date=value.isoformat())
        case str() | bool():
            return models.CellEdit(cell=cell, value=value)
        case numbers.Integral():
            return models.CellEdit(cell=cell, value=int(value))
        case numbers.Real() | decimal.Decimal() if math.isfinite(value):
            return models.CellEdit(cell=cell, value=float(value))
    raise ValueError(f"{cell} cannot hold {value!r}: give a text, a finite number, a boolean, a date, a Formula or None")
