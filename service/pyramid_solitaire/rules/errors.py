"""The errors for malformed input and for illegal moves."""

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


def check_length(typed: str, max_length: int, what: str) -> None:
    """Call before normalising, which takes quadratic time on a run of combining marks."""
    if len(typed) > max_length:
        raise MalformedError(
            f"{what} is typed in at most {max_length:,} characters, but this has {len(typed):,}"
        )


def quoted(typed: object) -> str:
    """A user's input, shortened and made printable for an error message."""
    text = repr(typed)
    return text if len(text) <= _QUOTE_LIMIT else text[:_QUOTE_LIMIT] + "..."
