"""The body of a refusal."""

from pyramid_client.models.base import Model
from pyramid_client.models.games import Game


class Problem(Model, frozen=True):
    """Why something was refused. Act on `code`; show `detail` to people."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    reason: str | None = None
    field: str | None = None
    game: Game | None = None
    retry_after_s: int | None = None
