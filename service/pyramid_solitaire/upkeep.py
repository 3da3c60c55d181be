"""Meets every feature's deadlines. All workers do this, and they share the rows that are due."""

from dataclasses import dataclass

from pyramid_solitaire.clock import Clock
from pyramid_solitaire.store.database import Database
from pyramid_solitaire.wiring import Feature, Features, Job, Services


@dataclass
class Upkeep:
    database: Database
    features: Features
    clock: Clock

    async def meet_deadlines(self) -> None:
        for feature in self.features:
            for deadline in feature.deadlines:
                await deadline.meet(self.database, self.clock)


def wire(services: Services) -> Feature:
    upkeep = Upkeep(services.database, services.features, services.clock.agreed)
    return Feature(parts={"upkeep": upkeep}, jobs=[Job(upkeep.meet_deadlines, 0.25)])
