"""A release's worker on shared stores, with statements prepared on all of its connections."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.released.from_git.services import released_serve, signed_up, visiting
from tests.released.sdk_tour import SEED
from tests.support.stores import empty_database, shared_redis_url


class Replica:
    def __init__(self, service, visitor):
        self.service, self.visitor = service, visitor
        self.url, self.database_url = service.url, service.settings["database_url"]
        self._player = signed_up(visitor, "Early Bird")
        self._lobby = self._player.post("/races", 201, seed=SEED)

    def edit_a_race_on_every_connection(self):
        """Gives the statuses. After a migration, make these the first requests.

        They read the race inside a transaction. Outside one, asyncpg meets a stale statement by
        silently preparing all of that connection's again, so another request could hide the damage.
        """

        def edit(_):
            return self._player.request("POST", f"/races/{self._lobby['code']}/ready").status_code

        with ThreadPoolExecutor(6) as threads:
            return list(threads.map(edit, range(30)))


@contextmanager
def replica_of(release):
    with (
        empty_database() as url,
        released_serve(release, database_url=url, redis_url=shared_redis_url()) as service,
        visiting(service) as visitor,
    ):
        yield Replica(service, visitor)
