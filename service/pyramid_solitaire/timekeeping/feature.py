from functools import partial

from pyramid_solitaire.store.database import Database
from pyramid_solitaire.timekeeping.keeper import BEAT_S, Timekeeper
from pyramid_solitaire.timekeeping.setter import ClockSetter
from pyramid_solitaire.wiring import Feature, Job, Services

_SETTING_DEADLINE_S = 300


def wire(services: Services) -> Feature:
    keeper, url = services[Timekeeper], services.settings.database_url
    assert url
    open_patient = partial(Database, url, 2, _SETTING_DEADLINE_S)
    setter = ClockSetter(services.database, open_patient, keeper, services.features, services.clock)
    return Feature(
        parts={"clock_setter": setter},
        jobs=[Job(keeper.compare, BEAT_S), Job(setter.follow_wall, 1)],
    )
