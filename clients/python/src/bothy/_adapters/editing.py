"""Changing text for a model, and telling it what went wrong."""

import posixpath
import re
from collections.abc import Callable
from contextlib import suppress

from .. import changes
from ..errors import BothyError, CompactedError, ConflictError
from .view import View

# These are the failures that a model can act on, and so gets as a tool's result.
FAILURES = (BothyError, OSError, ValueError)

# A model that has read a document's parsed text may take that for the file.
DOCUMENTS = frozenset(
    """.pdf .epub .msg .doc .docx .docm .dotx .dotm .xls .xlsx .xlsm .xlt .xltx .xltm .ppt .pptx .pptm .potx .potm .pps .ppsx .ppsm
    .odt .ott .ods .ots .odp .otp .odg .otg .bmp .tif .tiff""".split()
)
# A model can look at these.
IMAGES = frozenset(".png .jpg .jpeg .gif .webp".split())


class NoMatchError(ValueError):
    """The text to replace is not in the file."""


def extension(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def relative(path: str) -> str:
    """Turns a path that a model gave into one of the repository."""
    if ".." in path.split("/"):
        raise ValueError(f'{path} has "..": give the whole path')
    return posixpath.normpath("/" + path).lstrip("/")


def decode(path: str, content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text") from None


def write_text(view: View, path: str, text: str) -> bool:
    """Creates or replaces a file, and reports whether someone else's change was merged in."""
    _check_is_text(path)
    with view.lock:
        # A model is shown LF, so its text does not say which line ends the file should have.
        with suppress(CompactedError):
            text = with_line_ends_of((view.known_content(path) or b"").decode(errors="replace"), text)
        return bool(view.write(path, text.encode()).merged)


def rewrite(view: View, path: str, change: Callable[[str], str]) -> bool:
    """Changes the text that the model has read, and reports whether someone else's change was merged in."""
    _check_is_text(path)
    with view.lock:
        if (known := view.known_content(path)) is not None:
            try:
                return bool(view.write(path, change(decode(path, known)).encode(), is_edit=True).merged)
            except NoMatchError:
                pass  # The model may have the text from somewhere newer, such as a search.
        # The model has not seen the rest of this text, so it does not become the base of a later write.
        head = view.stream(path).read()
        result = view.repo.write(path, change(decode(path, head.data)), base=head.version)
        view.edited_unseen(path)
        return bool(result.merged)


def check_not_mixed(view: View, path: str) -> None:
    if view.is_mixed(path):
        raise ValueError(f"{path} has changed while you read its parts. Read it whole, or replace one piece of text at a time")


def replace(view: View, path: str, old: str, new: str, *, everywhere: bool = False) -> tuple[int, bool]:
    """Replaces text. It returns how often, and whether someone else's change was merged in."""
    if not old:
        raise ValueError("the text to replace is empty")
    if extension(path) == ".docx" and not everywhere:
        return 1, _replace_in_word_file(view, path, old, new)
    if everywhere:
        check_not_mixed(view, path)
    count, sought = 0, re.compile(r"\r?\n".join(map(re.escape, re.split(r"\r?\n", old))))

    def change(text: str) -> str:
        nonlocal count
        first = sought.search(text)
        if not first:
            raise NoMatchError(f"{path} does not contain the text to replace. Read it again")
        if not everywhere and sought.search(text, first.start() + 1 + first.group().startswith("\r\n")):
            raise ValueError(f"the text to replace occurs more than once in {path}. Give more of the text around it")
        replacement = with_line_ends_of(text, new)
        text, count = sought.subn(lambda _: replacement, text)
        return text

    merged = rewrite(view, path, change)
    return count, merged


def with_line_ends_of(file: str, text: str) -> str:
    """Models write LF, whatever the file has."""
    is_crlf = 0 < file.count("\r\n") == file.count("\n")
    return text.replace("\r\n", "\n").replace("\n", "\r\n") if is_crlf else text


def explain(error: Exception) -> str:
    if isinstance(error, CompactedError):
        return "The version that you read is no longer kept. Nothing was written. Read the file again."
    if not isinstance(error, ConflictError):
        return str(error)
    lines = []
    for conflict in error.conflicts[:5]:
        author = conflict.changed_by
        lines.append(conflict.message + (f" (last by {author.agent or author.user})" if author else ""))
        lines += [f"  line {place.line} now reads: {place.theirs.strip()[:300]}" for place in conflict.places[:5]]
    return "\n".join([*lines, "Nothing was written. Read the file again, and make your change to what it says now."])


def _replace_in_word_file(view: View, path: str, old: str, new: str) -> bool:
    with view.lock:
        base = view.known_version(path)
        try:
            return bool(view.land([changes.edit(path, old, new, base=base)]).merged)
        except ConflictError as error:
            if error.conflicts[0].reason != "not_in_base":
                raise
        return bool(view.repo.edit(path, old, new).merged)


def _check_is_text(path: str) -> None:
    if extension(path) in DOCUMENTS | IMAGES:
        raise ValueError(f"{path} is not a text format, and writing text would damage it")
