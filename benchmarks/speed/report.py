"""What a measure yields: `Figure`s for the final table, and text with the detail behind them."""

from math import ceil
from typing import NamedTuple

import click


class Figure(NamedTuple):
    measure: str
    value: str


def p99(samples):
    """By nearest rank."""
    return sorted(samples)[ceil(0.99 * len(samples)) - 1]


def markdown(headings, rows):
    cells = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def progress(text):
    click.echo(text, err=True)
