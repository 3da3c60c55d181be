from pyramid_solitaire.clubs.changes import Clubs
from pyramid_solitaire.clubs.members import IS_IN_A_CLUB
from pyramid_solitaire.clubs.reading import ClubReader
from pyramid_solitaire.events.log import EventLog
from pyramid_solitaire.players.name_rules import NameRules
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.store.upgrade_gate import UpgradeGate
from pyramid_solitaire.wiring import Feature, Services


def wire(services: Services) -> Feature:
    database, gate, ids = services.database, services[UpgradeGate], services[RandomIds]
    clubs = Clubs(
        database,
        gate,
        services[NameRules],
        services[EventLog],
        services.features,
        ids,
        services.clock,
    )
    reader = ClubReader(database)
    return Feature(
        parts={"clubs": clubs, "club_reader": reader},
        export=reader.export,
        after_erasure=clubs.leave_all,
        keeps_player=IS_IN_A_CLUB,
    )
