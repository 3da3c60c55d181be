"""Reads the operator's word list, as a text editor or a spreadsheet may have saved it."""

import re
import unicodedata
from pathlib import Path

from pyramid_solitaire.players.names.lookalikes import without_accents

_MAX_BYTES = 1024 * 1024
_MAX_ENTRY_LENGTH = 60
"""That of the longest title."""

_SEPARATOR = re.compile("[,;\t\u3001\u060c\u061b]")
_BULLET = re.compile(r"\s*([-*\u2022]\s+|\(?\d+[.)](?!\d))")
_ROW_NUMBER = re.compile(r'\s*"?(\d{1,9})"?[\s,;:\u3001]+(?=\S)')
_WRAPPING = " []\"'\u00ab\u00bb\u2018\u2019\u201c\u201d\u201e\u300c\u300d"


def read_word_file(file: Path | None) -> list[str]:
    if file is None:
        return []
    if file.stat().st_size > _MAX_BYTES:
        raise ValueError("it is larger than 1 MiB")
    try:
        return entries_in(file.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8; save it in that encoding") from None


def entries_in(text: str) -> list[str]:
    lines = [line.split("#")[0] for line in unicodedata.normalize("NFKC", text).splitlines()]
    entries = []
    for line_number, line in enumerate(_without_numbering(lines), 1):
        for entry in (each.strip(_WRAPPING) for each in _SEPARATOR.split(line)):
            if len(entry) > _MAX_ENTRY_LENGTH:
                raise ValueError(f"line {line_number} is too long for one entry; add commas")
            if without_accents(entry).strip("* "):
                entries.append(entry)
    return entries


def _without_numbering(lines: list[str]) -> list[str]:
    """A bare number before a word is a row's number only if another row continues the count."""
    rows = [_ROW_NUMBER.match(line) for line in lines]
    numbers = {int(row[1]) for row in rows if row}
    stripped = []
    for line, row in zip(lines, rows, strict=True):
        is_counted = row and numbers & {int(row[1]) - 1, int(row[1]) + 1}
        prefix = row if is_counted else _BULLET.match(line)
        stripped.append(line[prefix.end() :] if prefix else line)
    return stripped
