"""An example of every error."""

from typing import Any

import msgspec

from pyramid_solitaire.api.problems import problem_for
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.reference.schemas import Json
from pyramid_solitaire.rules import Reason
from pyramid_solitaire.wire import errors

_REFUSALS = sorted(
    (kind for kind in vars(errors).values() if hasattr(kind, "code")), key=lambda kind: kind.status
)
# What an error takes after its detail.
_CARRIED: dict[type[errors.RefusalError], list[Any]] = {
    errors.InvalidRequestError: ["passes"],
    errors.StaleVersionError: [examples.PLAYED],
    errors.NotStartedError: [examples.WAITING],
    errors.GameOverError: [examples.RESIGNED],
    errors.RateLimitedError: [2],
}
PROBLEMS = {
    kind.code: problem_for(kind(kind.example, *_CARRIED.get(kind, ()))) for kind in _REFUSALS
}
PROBLEMS["illegal_move"].reason = Reason.NOT_THIRTEEN


def problem_examples() -> Json:
    """OpenAPI example objects, by code."""
    return {
        refusal.code: {
            "summary": PROBLEMS[refusal.code].title,
            "description": refusal.__doc__,
            "value": msgspec.to_builtins(PROBLEMS[refusal.code]),
        }
        for refusal in _REFUSALS
    }
