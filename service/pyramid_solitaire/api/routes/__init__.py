"""The REST routes. A handler's signature and docstring are its entry in the OpenAPI document."""

from pyramid_solitaire.api.routes import deals, games, leaderboards, players, races

BASE_PATH = "/api/v1"
SECTIONS = {
    "Players": players,
    "Games": games,
    "Deals": deals,
    "Races": races,
    "Leaderboards": leaderboards,
}
