from pyramid_solitaire.friends.blocks import Blocks
from pyramid_solitaire.friends.friends import Friends
from pyramid_solitaire.friends.online import Online
from pyramid_solitaire.players.erasure import PlayerErased
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.store.upgrade_gate import UpgradeGate
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    database, clock = services.database, services.clock
    online = Online(services[Cache], clock.steady, services.worker_id)
    blocks = Blocks(database, services[UpgradeGate], clock)
    return Feature(
        parts={"online": online, "blocks": blocks, "friends": Friends(database, online)},
        jobs=[
            Job(online.players.follow_changes, 0.1),
            Job(online.bots.follow_changes, 0.1),
            Job(online.renew, 2),
        ],
        handlers=[Handler(PlayerErased, blocks.erase)],
        export=blocks.export,
    )
