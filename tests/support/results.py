"""Holds the results that entries keep against the model's, worked out afresh from the games."""

from pyramid_solitaire.races.model.scoring import winner

_KEPT = """
    SELECT race_code, player_id, race_finished_at, race_passes, finishing_order, won_race
    FROM entries
"""


def assert_entries_keep_their_results(stage):
    kept = {(code, player_id): result for code, player_id, *result in stage.sql(_KEPT)}
    worker = stage.workers[0]
    races = worker.run(worker.services.race_store.read_all(list({code for code, _ in kept})))
    assert kept == {
        (race.code, entry.player_id): _result(race, entry)
        for race in races.values()
        for entry in race.entries
    }


def _result(race, entry):
    if not race.finished_at:
        return [None] * 4
    order = entry.progress and entry.progress.order[0]
    return [race.finished_at, race.deal.passes, order, entry == winner(race)]
