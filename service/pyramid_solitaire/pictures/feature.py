from pyramid_solitaire.games.replays import Replays
from pyramid_solitaire.pictures.gallery import Gallery
from pyramid_solitaire.pictures.reading import Subjects
from pyramid_solitaire.races.store import RaceStore
from pyramid_solitaire.wiring import Feature, Job, Services


def wire(services: Services) -> Feature:
    subjects = Subjects(services.database, services[RaceStore], services[Replays], services.clock)
    gallery = Gallery()
    return Feature(
        parts={"subjects": subjects, "gallery": gallery},
        jobs=[Job(gallery.rest, 300)],
        close=gallery.close,
    )
