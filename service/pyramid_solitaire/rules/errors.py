"""The two ways in which the rules say no."""

from enum import StrEnum

_QUOTE_LIMIT = 24


class MalformedError(ValueError):
    """The input is not a card, move, deck, seed or pass mode at all."""


class Reason(StrEnum):
    COVERED = "covered"
    NOT_THIRTEEN = "not_thirteen"
    NOT_IN_PLAY = "not_in_play"
    STOCK_EMPTY = "stock_empty"
    STOCK_NOT_EMPTY = "stock_not_empty"
    NO_PASSES_LEFT = "no_passes_left"
    WASTE_EMPTY = "waste_empty"
    NOTHING_TO_UNDO = "nothing_to_undo"


class IllegalMoveError(ValueError):
    """A well-formed move that this position does not allow."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


def check_length(typed: str, most: int, what: str) -> None:
    """Comes before normalising, whose time grows with the square of a run of combining marks."""
    if len(typed) > most:
        raise MalformedError(
            f"{what} is typed in at most {most:,} characters, but this has {len(typed):,}"
        )


def quoted(typed: object) -> str:
    """Someone's input, made short and printable for an error message."""
    text = repr(typed)
    return text if len(text) <= _QUOTE_LIMIT else text[:_QUOTE_LIMIT] + "..."
