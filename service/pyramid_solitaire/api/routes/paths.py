"""The types of the parameters in paths."""

from typing import Annotated

from litestar.params import FromPath

from pyramid_solitaire.api.reference import examples
from pyramid_solitaire.infra.ids import strip_punctuation
from pyramid_solitaire.races.codes import parse_race_code
from pyramid_solitaire.rules import Passes, Seed, parse_passes, parse_seed
from pyramid_solitaire.wire.fields import about, parsed_by

GameId = Annotated[FromPath[str], about("A game's `id`.", examples.DEALT.id)]
LinkedGameId = Annotated[GameId, parsed_by(strip_punctuation)]
TokenId = Annotated[
    FromPath[str], about("A token's `id`, which is not its secret.", examples.ISSUED.id)
]
PlayerId = Annotated[
    FromPath[str], about("A player's `id`.", examples.FRIEND.id), parsed_by(str.strip)
]
RaceCode = Annotated[
    FromPath[str],
    about("A race's code, in any letter case.", examples.RUNNING.code),
    parsed_by(parse_race_code),
]
DealSeed = Annotated[
    FromPath[Seed],
    about("Any text. `Pizza Night!` and `pizza_night` are one seed.", examples.DEAL.seed),
    parsed_by(parse_seed),
]
PassMode = Annotated[FromPath[Passes], about("The pass mode.", "3"), parsed_by(parse_passes)]
ClubId = Annotated[
    FromPath[str], about("A club's `id`.", examples.CLUB.id), parsed_by(strip_punctuation)
]
ClubInvite = Annotated[FromPath[str], about("A club's `invite`.", examples.CLUB.invite)]
UserCode = Annotated[
    FromPath[str],
    about("The code that an app shows. Case and hyphens do not matter.", "WDJB-MJHT"),
]
PasskeyId = Annotated[FromPath[str], about("A passkey's `id`.", examples.PASSKEY.id)]
