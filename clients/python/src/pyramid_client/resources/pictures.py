"""PNG pictures of 1200 by 630, ready to save or post. They show only what a stranger may see."""

from pyramid_client._calls import Call, segment
from pyramid_client._keys import code_of, id_of
from pyramid_client._operations import Namespace, Owner, operation
from pyramid_client.models import Game, Race, Replay
from pyramid_client.resources.games import Seed


def _picture(subject: str, key: str | int) -> Call[bytes]:
    return Call(bytes, "GET", f"/pictures/{subject}/{segment(key)}", media_type="image/png")


class Pictures(Namespace[Owner]):
    @operation
    def race(self, race: Race | str) -> Call[bytes]:
        """Its invitation, its lanes or its podium."""
        return _picture("races", code_of(race))

    @operation
    def game(self, game: Game | Replay | str) -> Call[bytes]:
        """Anyone's game, once it has ended and is revealed."""
        return _picture("games", id_of(game))

    @operation
    def deal(self, seed: Seed) -> Call[bytes]:
        return _picture("deals", seed)
