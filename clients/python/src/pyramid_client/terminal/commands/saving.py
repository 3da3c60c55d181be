"""Writes a table where `--csv` says."""

import sys
from pathlib import Path

from pyramid_client import PyramidError
from pyramid_client.terminal.commands.parsing import Parser
from pyramid_client.terminal.text import say


def add_csv(parser: Parser, what: str) -> None:
    help = f"save {what} for a spreadsheet; - is the standard output"
    parser.add_argument("--csv", metavar="FILE", help=help)


def save(table: bytes, file: str) -> None:
    if file == "-":
        sys.stdout.buffer.write(table)
        return
    try:
        Path(file).write_bytes(table)
    except OSError as error:
        raise PyramidError(f'Cannot write "{file}": {error.strerror}') from error
    say(f"Saved {file}")
