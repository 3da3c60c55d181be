from pyramid_solitaire.clock import ClockSet
from pyramid_solitaire.outages.log import BEAT_S, Outages, retime_outages
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    outages = Outages(services.database, services.clock)
    return Feature(
        parts={"outages": outages},
        jobs=[Job(outages.beat, BEAT_S)],
        handlers=[Handler(ClockSet, retime_outages)],
    )
