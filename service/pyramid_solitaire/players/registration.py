"""Registers a guest, under a generated name if they give none."""

from dataclasses import dataclass
from datetime import timedelta
from random import Random

from msgspec import to_builtins
from sqlalchemy import insert

from pyramid_solitaire import wire
from pyramid_solitaire.infra.clock import Clock
from pyramid_solitaire.infra.ids import RandomIds, draw_until_polite
from pyramid_solitaire.infra.postgres.database import Database
from pyramid_solitaire.infra.postgres.schema import players
from pyramid_solitaire.players.names.rules import NameRules
from pyramid_solitaire.players.names.word_list import WordList
from pyramid_solitaire.players.tokens import Tokens

UNUSED_GUEST_LIFETIME = timedelta(days=30)

_INSERT = insert(players)

_MOODS = (
    "Amber", "Bold", "Brisk", "Calm", "Clever", "Copper", "Dusky", "Eager", "Gentle", "Gilded",
    "Jade", "Jolly", "Keen", "Lucky", "Merry", "Nimble", "Patient", "Quiet", "Sandy", "Sly",
    "Steady", "Sunny", "Swift", "Wise",
)  # fmt: skip
_ANIMALS = (
    "Camel", "Caracal", "Cat", "Cobra", "Crane", "Egret", "Falcon", "Fennec", "Gazelle", "Gecko",
    "Heron", "Hippo", "Hoopoe", "Ibex", "Ibis", "Jackal", "Jerboa", "Kite", "Lion", "Oryx",
    "Owl", "Pelican", "Scarab", "Sphinx",
)  # fmt: skip


@dataclass
class Registrar:
    database: Database
    tokens: Tokens
    name_rules: NameRules
    ids: RandomIds
    clock: Clock

    async def register(self, form: wire.NewPlayer) -> wire.Registration:
        self.name_rules.check_player(form.name)
        name = form.name or friendly_name(self.ids.random, self.name_rules.word_list)
        player, now = wire.Player(self.ids.id(), name, form.bot, "friends"), self.clock()
        row = to_builtins(player) | {"created_at": now}
        async with self.database.transaction() as tx:
            await tx.execute(_INSERT, row | {"sweep_at": now + UNUSED_GUEST_LIFETIME})
            issued = await self.tokens.add(tx, player.id, label=None, obtained_through=[])
        return wire.Registration(player, issued.token)


def friendly_name(random: Random, word_list: WordList) -> str:
    return draw_until_polite(
        lambda: f"{random.choice(_MOODS)} {random.choice(_ANIMALS)}", word_list.is_in
    )
