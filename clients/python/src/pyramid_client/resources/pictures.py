"""PNG pictures of 1200 by 630 pixels. They show only what is public."""

from pyramid_client._arguments import Seed, code_of, id_of
from pyramid_client._calls import Call, path_segment
from pyramid_client._operations import Namespace, Sender, operation
from pyramid_client.models import Game, Race, Replay


def _picture(subject: str, key: str | int) -> Call[bytes]:
    return Call(bytes, "GET", f"/pictures/{subject}/{path_segment(key)}", media_type="image/png")


class Pictures(Namespace[Sender]):
    @operation
    def race(self, race: Race | str) -> Call[bytes]:
        """The race's invitation, progress or result, depending on its status."""
        return _picture("races", code_of(race))

    @operation
    def game(self, game: Game | Replay | str) -> Call[bytes]:
        """Anyone's game, once it has ended and is revealed."""
        return _picture("games", id_of(game))

    @operation
    def deal(self, seed: Seed) -> Call[bytes]:
        return _picture("deals", seed)
