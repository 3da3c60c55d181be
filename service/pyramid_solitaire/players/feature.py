from pyramid_solitaire.clock import ClockSet
from pyramid_solitaire.players.device_cookies import DeviceCookies
from pyramid_solitaire.players.device_links import DeviceLinks
from pyramid_solitaire.players.erasure import Eraser
from pyramid_solitaire.players.export import Exporter
from pyramid_solitaire.players.name_rules import NameRules
from pyramid_solitaire.players.roster import Roster
from pyramid_solitaire.players.tokens import HAS_A_SPARE_TOKEN, Tokens
from pyramid_solitaire.players.word_lists import read_word_list
from pyramid_solitaire.random_ids import RandomIds
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.store.upgrade_gate import UpgradeGate
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    database, ids, clock = services.database, services[RandomIds], services.clock
    tokens = Tokens(database, services[Feed], services[UpgradeGate], ids, clock)
    name_rules = NameRules(read_word_list(services.settings.word_list))
    eraser = Eraser(database, tokens, services.features, clock)
    return Feature(
        parts={
            "tokens": tokens,
            "device_links": DeviceLinks(database, tokens, ids, clock),
            "device_cookies": DeviceCookies(database),
            "roster": Roster(database, tokens, name_rules, ids, clock),
            "name_rules": name_rules,
            "exporter": Exporter(database, tokens, services.features),
            "eraser": eraser,
        },
        jobs=[Job(tokens.look_ups.run, 0), Job(eraser.sweep, 60)],
        handlers=[Handler(ClockSet, eraser.retime_sweeps)],
        keeps_player=HAS_A_SPARE_TOKEN,
    )
