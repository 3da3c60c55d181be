from pyramid_solitaire.background import Background
from pyramid_solitaire.clubs.changes import ClubClosed
from pyramid_solitaire.games.endings import GameEnded
from pyramid_solitaire.games.kinds import Kinds
from pyramid_solitaire.leaderboards.board import Boards
from pyramid_solitaire.leaderboards.rank_cache import UPKEEP_S, RankCache
from pyramid_solitaire.leaderboards.reading import Leaderboards
from pyramid_solitaire.leaderboards.scoring import Scoring
from pyramid_solitaire.players.erasure import PlayerErased
from pyramid_solitaire.races.editing import RaceFinished
from pyramid_solitaire.store.cache import Cache
from pyramid_solitaire.wiring import Feature, Handler, Job, Services


def wire(services: Services) -> Feature:
    database, boards = services.database, services[Boards]
    ranks = RankCache(database, services[Cache], services[Background], services.worker_id)
    cached_from = services.settings.ranks_cached_from
    scoring = Scoring(boards, services[Kinds])
    return Feature(
        parts={"leaderboards": Leaderboards(database, boards, ranks, cached_from, services.clock)},
        jobs=[Job(ranks.keep_up, UPKEEP_S)],
        handlers=[
            Handler(GameEnded, scoring.score_games),
            Handler(RaceFinished, scoring.score_races),
            Handler(PlayerErased, scoring.erase),
            Handler(ClubClosed, scoring.drop_clubs),
        ],
    )
