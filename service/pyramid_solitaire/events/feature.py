from pyramid_solitaire.events.log import EventLog
from pyramid_solitaire.players.erasure import PlayerErased
from pyramid_solitaire.store.feed import Feed
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    log = EventLog(services.database, services[Feed], services.clock.agreed)
    return Feature(
        parts={"event_log": log},
        jobs=[Job(log.sweep, 60)],
        handlers=[Handler(PlayerErased, log.erase)],
        export=log.export,
    )
