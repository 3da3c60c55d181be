"""The refusals of the contract. Use cases raise them; `api` gives each its HTTP status."""

from typing import ClassVar

from pyramid_solitaire.wire.games import Game


class RefusalError(Exception):
    code: ClassVar[str]


class InvalidRequestError(RefusalError):
    """Bad JSON, or a bad field, card, seed or deck."""

    code = "invalid_request"

    def __init__(self, detail: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {detail}" if field else detail)
        self.field = field


class UnauthorizedError(RefusalError):
    """The token is missing, unknown or revoked."""

    code = "unauthorized"


class ForbiddenError(RefusalError):
    """The caller has no seat in this race."""

    code = "forbidden"


class NotHostError(RefusalError):
    """Only the race's host may do this."""

    code = "not_host"


class NotAllowedError(RefusalError):
    """Not in this kind of game or race: undo and hints, for one, are for practice."""

    code = "not_allowed"


class NotRevealedError(RefusalError):
    """The game is still open, or its deal is still secret."""

    code = "not_revealed"


class NotFoundError(RefusalError):
    """There is no such thing, or it is someone else's."""

    code = "not_found"


class MethodNotAllowedError(RefusalError):
    """The path exists, but not with this method."""

    code = "method_not_allowed"


class GameConflictError(RefusalError):
    def __init__(self, detail: str, game: Game) -> None:
        super().__init__(detail)
        self.game = game


class StaleVersionError(GameConflictError):
    """The move was made on another version than the game's. Carries the current `game`."""

    code = "stale_version"


class NotStartedError(GameConflictError):
    """The race's countdown is still running. Carries the current `game`."""

    code = "not_started"


class GameOverError(GameConflictError):
    """The game has ended. Carries the current `game`."""

    code = "game_over"


class RaceFullError(RefusalError):
    """Every seat is taken."""

    code = "race_full"


class RaceStartedError(RefusalError):
    """The race is under way or closed, so its seats are settled."""

    code = "race_started"


class RaceOverError(RefusalError):
    """The race has finished or was cancelled."""

    code = "race_over"


class RaceNotOverError(RefusalError):
    """A rematch has to wait for the finish."""

    code = "race_not_over"


class RematchWaitingError(RefusalError):
    """A rematch holds its start for 15 s, so that the other racers can take their seats."""

    code = "rematch_waiting"


class LimitReachedError(RefusalError):
    """A count is at its limit: moves in a game, watches on a socket, or a player's tokens."""

    code = "limit_reached"


class TooLargeError(RefusalError):
    """The body is over 16 KiB."""

    code = "too_large"


class AgainstTheRulesError(RefusalError):
    """The position does not allow the move; `reason` says why."""

    code = "illegal_move"


class RetryLaterError(RefusalError):
    def __init__(self, detail: str, retry_after_s: int = 1) -> None:
        super().__init__(detail)
        self.retry_after_s = retry_after_s


class RateLimitedError(RetryLaterError):
    """Too many requests. `detail` names the limit, and waiting out `Retry-After` succeeds."""

    code = "rate_limited"


class UnavailableError(RetryLaterError):
    """The database or the solver cannot answer now. A write may have happened; resend it."""

    code = "unavailable"


class InternalError(RefusalError):
    """A fault in the service. Its log has the cause, under the `X-Request-Id` of the answer."""

    code = "internal"
