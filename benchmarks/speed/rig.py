"""The service as an operator would run it, and the processes to watch while it works."""

import psutil

from benchmarks.speed.builds import WORKING_TREE
from pyramid_solitaire.cli.embedded.stores import EmbeddedStores
from pyramid_solitaire.games.deals.supply import CATEGORIES, base_size
from pyramid_solitaire.settings import Settings
from tests.support.serve import Serve, wait_until
from tests.support.stores import sql


class Rig(Serve):
    """One worker on embedded stores, with default settings but for the limits on one address."""

    def __init__(self, data_dir, deal_stock=None, build=WORKING_TREE, rate_limits="off"):
        if deal_stock is None:
            deal_stock = Settings.model_fields["deal_stock"].default
        super().__init__(
            command=build.command,
            data_dir=data_dir,
            host="127.0.0.1",
            workers=1,
            rate_limits=rate_limits,
            bot_win_s=0,
            deal_stock=deal_stock,
        )
        self.build = build
        self.stores = EmbeddedStores(data_dir)
        self.others = {}
        """More processes to watch, by part."""

    def __enter__(self):
        super().__enter__()
        try:
            # Solving the first stock of deals is no part of any measure.
            full = self._full_stock()
            wait_until(lambda: self.value("SELECT count(*) FROM deal_stock") >= full, 300, 0.5)
        except BaseException:
            self.close()
            raise
        return self

    def _full_stock(self):
        least = self.settings["deal_stock"]
        graded = self.value("SELECT to_regclass('recordings') IS NOT NULL")
        return sum(
            base_size(category, least)
            for category in CATEGORIES
            if graded or not category.difficulty
        )

    def sql(self, statement, *arguments):
        return sql(self.stores.postgres.url, statement, *arguments)

    def value(self, statement, *arguments):
        return self.sql(statement, *arguments)[0][0]

    def processes(self):
        """A function that lists them by part, afresh each time, as children come and go."""
        worker = psutil.Process(*self.worker_pids())
        postgres = psutil.Process(self.stores.postgres.pid)
        redis = psutil.Process(self.stores.redis.pid)
        return lambda: {
            "server": [worker],
            "solver": worker.children(),
            "postgres": [postgres, *postgres.children()],
            "redis": [redis],
            **self.others,
        }

    def complaints(self):
        return [line for line in self.log.splitlines() if '"error"' in line or '"warning"' in line]
