"""Every board. Scoring, rebuilds, request validation and the API reference all follow this list."""

from datetime import timedelta

from pyramid_solitaire.leaderboards import scopes
from pyramid_solitaire.leaderboards.board import (
    CLUB_POINTS,
    GAMES,
    HIGHEST,
    LOWEST,
    MOST_CLEARED,
    RATINGS,
    Board,
)
from pyramid_solitaire.leaderboards.entries import keep_latest, keep_total

BOARDS = (
    Board(
        "skill",
        "Computer racers beaten in the last 20 ranked games. Lapses after 30 days without one.",
        source=GAMES,
        value=lambda game: game.skill if game.kind.ranked else None,
        order=HIGHEST,
        keep=keep_latest,
        lifetime=timedelta(days=30),
    ),
    Board(
        "fastest",
        "Each player's quickest ranked win.",
        source=GAMES,
        value=lambda game: game.elapsed_ms if game.ranked_win else None,
        order=LOWEST,
        scope=scopes.PERIODS,
        shows_game=True,
    ),
    Board(
        "fewest_moves",
        "Each player's shortest ranked win.",
        source=GAMES,
        value=lambda game: game.moves if game.ranked_win else None,
        order=LOWEST,
        scope=scopes.PERIODS,
        shows_game=True,
    ),
    Board(
        "wins",
        "Ranked wins.",
        source=GAMES,
        value=lambda game: 1 if game.ranked_win else None,
        order=HIGHEST,
        scope=scopes.PERIODS,
        keep=keep_total,
    ),
    Board(
        "streak",
        "The longest run of ranked wins.",
        source=GAMES,
        value=lambda game: game.ranked_streak if game.ranked_win else None,
        order=HIGHEST,
    ),
    Board(
        "rating",
        "The rating from races. A provisional one is listed only among friends and in a club.",
        source=RATINGS,
        value=lambda rating: rating.value,
        order=HIGHEST,
        keep=keep_latest,
    ),
    Board(
        "daily",
        "One day's deal.",
        source=GAMES,
        value=lambda game: game.finishing_order if game.date else None,
        order=MOST_CLEARED,
        scope=scopes.DAILY_DEAL,
        keep=keep_latest,
        shows_game=True,
    ),
    Board(
        "deal",
        "First attempts on one seed.",
        source=GAMES,
        value=lambda game: game.finishing_order if game.first_attempt else None,
        order=MOST_CLEARED,
        scope=scopes.SEED,
        keep=keep_latest,
        shows_game=True,
    ),
    Board(
        "points",
        "Each member's best five scores a day in a club's races.",
        source=CLUB_POINTS,
        value=lambda scored: scored.points or None,
        order=HIGHEST,
        scope=scopes.CLUB_PERIODS,
        keep=keep_total,
    ),
)
