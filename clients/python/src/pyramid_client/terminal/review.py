"""An ended game's analysis, in a few lines under the cards."""

import textwrap

from pyramid_client import Analysis
from pyramid_client.terminal.text import format_chance

_LINE_WIDTH = 78
_NO_MISTAKE_NOTICES = {
    "unlucky": "Unlucky: no move was wrong, on the cards that you had seen.",
    "unfinished": "No move was wrong, and the cards that you had seen still left a chance.",
}


def describe_review(analysis: Analysis) -> str:
    if not analysis.faults:
        return _NO_MISTAKE_NOTICES.get(analysis.outcome, "No move was wrong.")
    fault = next(each for each in analysis.decisions if each.index == analysis.faults[0])
    verdict = "lost the game" if fault.fatal else "cost most"
    left = "no way to win" if fault.fatal else format_chance(fault.chance)
    story = (
        f"Move {fault.index + 1} {verdict}: {fault.move} left {left}, and {fault.best_move} keeps "
        f"{format_chance(fault.best_chance)}. {fault.reason.text if fault.reason else ''}"
    )
    return textwrap.fill(story, _LINE_WIDTH)
