"""An example of every error."""

from typing import Any

import msgspec

from pyramid_solitaire.api.problems import problem_for
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.reference.schemas import Json
from pyramid_solitaire.rules import Reason
from pyramid_solitaire.wire import errors

_ERRORS = sorted(
    (kind for kind in vars(errors).values() if hasattr(kind, "code")), key=lambda kind: kind.status
)
# The arguments that follow `detail` in an error's constructor.
_EXTRA_ARGUMENTS: dict[type[errors.RefusalError], list[Any]] = {
    errors.InvalidRequestError: ["passes"],
    errors.StaleVersionError: [examples.PLAYED],
    errors.NotStartedError: [examples.WAITING],
    errors.GameOverError: [examples.RESIGNED],
    errors.RateLimitedError: [2],
}
PROBLEMS = {
    kind.code: problem_for(kind(kind.example, *_EXTRA_ARGUMENTS.get(kind, ()))) for kind in _ERRORS
}
PROBLEMS["illegal_move"].reason = Reason.NOT_THIRTEEN


def problem_examples() -> Json:
    """OpenAPI example objects, by code."""
    return {
        error.code: {
            "summary": PROBLEMS[error.code].title,
            "description": error.__doc__,
            "value": msgspec.to_builtins(PROBLEMS[error.code]),
        }
        for error in _ERRORS
    }


def problems_as_markdown() -> str:
    """A section for each code. On /docs, a problem's `type` links to the section's heading."""
    return "".join(
        f"\n### {PROBLEMS[error.code].title}\n\n"
        f"**{error.status}** `{error.code}`: {error.__doc__}\n\n> {error.example}\n"
        for error in _ERRORS
    )
