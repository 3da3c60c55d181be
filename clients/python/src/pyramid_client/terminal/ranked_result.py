"""What an ended ranked game made of its player's skill score."""

from pyramid_client import Client, Game

FIELD_SIZE = 10
SKILL_GAMES = 20
MAX_SKILL = FIELD_SIZE * SKILL_GAMES


def describe_skill(client: Client, game: Game) -> list[str]:
    """Takes a game that is not held. Returns no lines if the player has ended another since."""
    steps = client.skill.page(game.passes, limit=SKILL_GAMES).items
    if not steps or steps[0].game_id != game.id:
        return []
    if dropped := steps[0].dropped:
        day = dropped.finished_at.astimezone().strftime("%d %b")
        window = f"Your game of {day}, which beat {dropped.beaten}, drops out of the last twenty."
    else:
        window = f"You have played {len(steps)} of the {SKILL_GAMES} games that count."
    # A bot is ranked among bots.
    players = "bots" if client.me.get().bot else "people"
    board = client.leaderboards.page(game.passes, "skill", players=players, limit=1)
    score = f"Skill score: {steps[0].skill} of {MAX_SKILL}."
    if board.my_entry:
        name = "the bots' skill board" if players == "bots" else "the skill board"
        score += f" #{board.my_entry.rank:,} of {board.total:,} on {name}."
    return [window, score]
