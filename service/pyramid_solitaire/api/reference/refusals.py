"""An example of every error."""

import msgspec

from pyramid_solitaire.api.problems import STATUS, problem_for
from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.api.reference.schemas import Json
from pyramid_solitaire.rules import IllegalMoveError, Reason
from pyramid_solitaire.wire import errors

_RAISED = [
    errors.InvalidRequestError("'2' is not a pass mode; use 1, 3 or unlimited", "passes"),
    errors.UnauthorizedError("This token is unknown or was revoked"),
    errors.ForbiddenError("You have no seat in this race; join it first"),
    errors.NotHostError("Only the host can close a race"),
    errors.NotAllowedError("Undo is for practice, and this is a ranked game"),
    errors.NotRevealedError("This game has not ended yet"),
    errors.NotFoundError("There is no race with this code"),
    errors.MethodNotAllowedError("This path does not take this method"),
    errors.StaleVersionError(
        "The move was made on version 0, but the game is at version 1", examples.PLAYED
    ),
    errors.NotStartedError("The countdown is still running", examples.WAITING),
    errors.GameOverError("This game has ended: resigned", examples.RESIGNED),
    errors.RaceFullError("All 16 seats are taken"),
    errors.RaceStartedError("This race has started"),
    errors.RaceOverError("This race has finished"),
    errors.RaceNotOverError("This race is not over yet"),
    errors.RematchWaitingError("The others have 12 s left to take their seats"),
    errors.LimitReachedError("A player has at most 100 tokens; revoke one"),
    errors.TooLargeError("A body has at most 16 KiB"),
    IllegalMoveError(Reason.NOT_THIRTEEN, "3S and 9H add up to 12, not 13"),
    errors.RateLimitedError("The limit is 30 new races a minute; try again in 2 s", 2),
    errors.InternalError("Something went wrong on the server"),
    errors.UnavailableError("The database is not answering"),
]
PROBLEMS = {problem.code: problem for problem in map(problem_for, _RAISED)}


def problem_examples() -> Json:
    """OpenAPI example objects, by code."""
    return {
        refusal.code: {
            "summary": PROBLEMS[refusal.code].title,
            "description": refusal.__doc__,
            "value": msgspec.to_builtins(PROBLEMS[refusal.code]),
        }
        for refusal in STATUS
    }
