"""`slips`: practise the positions in which you went wrong."""

import argparse
import re
from collections.abc import Iterator
from itertools import islice

from pyramid_client import Client, Slip, SlipChoice
from pyramid_client.terminal.commands.parsing import Commands, add_passes_option
from pyramid_client.terminal.session import Session
from pyramid_client.terminal.text import format_chance, format_passes, pluralize, print_lines

_MAX_SLIPS = 10
_MAX_PAGES = 10
_RANKS = "A23456789TJQK"
_VERDICTS = {"better": "Better.", "worse": "Worse than last time."}


def register(commands: Commands) -> None:
    add_passes_option(commands.add("slips", _slips, "practise your recent mistakes"))


def _slips(session: Session, args: argparse.Namespace) -> None:
    slips = _recent(session.client, args.passes) if session.player else iter(())
    shown = tried = better = 0
    for shown, slip in enumerate(islice(slips, _MAX_SLIPS), 1):
        print_lines(f"Slip {shown}", *_position(slip))
        if not (choice := _ask(slip)):
            break
        tried += 1
        better += choice.comparison == "better"
        print_lines(*_verdict(slip, choice), "")
    if not shown:
        print_lines(f"No slips in your recent games with {format_passes(args.passes)}.")
    elif tried:
        print_lines(f"You chose better in {better} of {pluralize(tried, 'slip')}.")


def _recent(client: Client, passes: str) -> Iterator[Slip]:
    cursor = None
    for _ in range(_MAX_PAGES):
        page = client.games.slips(passes=passes, cursor=cursor)
        yield from page.items
        if not (cursor := page.next):
            return


def _position(slip: Slip) -> Iterator[str]:
    for row in range(7):
        first = row * (row + 1) // 2
        if any(cards := slip.pyramid[first : first + row + 1]):
            yield ("  " * (7 - row) + "  ".join(card or "  " for card in cards)).rstrip()
    order = "in some order" if slip.pass_number == 1 else "next first"
    yield f"Stock, {order}: {' '.join(_RANKS[rank - 1] for rank in slip.stock_ranks) or 'empty'}"
    yield f"Waste, top first: {' '.join(reversed(slip.waste)) or 'empty'}"
    yield f"Pass {slip.pass_number}" + ("" if slip.passes == "unlimited" else f" of {slip.passes}")


def _ask(slip: Slip) -> SlipChoice | None:
    """None if the player quits."""
    choices = {str(number): choice for number, choice in enumerate(slip.choices, 1)}
    print_lines("   ".join(f"{key} {choice.move}" for key, choice in choices.items()) + "   q quit")
    choices |= {_normalize(choice.move): choice for choice in slip.choices}
    while True:
        try:
            typed = _normalize(input("Your move: "))
        except EOFError:
            print_lines("")
            return None
        if typed == "q" or typed in choices:
            return choices.get(typed)
        print_lines(f"Type a number from 1 to {len(slip.choices)}, or q to quit.")


def _normalize(move: str) -> str:
    """`10h 3s` and `3S+TH` are the same."""
    words = re.findall(r"[^\W_]+", move.lower())
    return "+".join(sorted(re.sub(r"^10(?=[cdhs])", "t", word) for word in words))


def _verdict(slip: Slip, choice: SlipChoice) -> Iterator[str]:
    by_move = {each.move: each for each in slip.choices}
    made, best = by_move[slip.move], by_move[slip.best_move]
    yield "The same move." if choice is made else _VERDICTS.get(choice.comparison, "No better.")
    labels = {best.move: "Best", made.move: "In the game", choice.move: "Now"}
    for move, label in reversed(labels.items()):
        reason = by_move[move].reason
        why = f" {reason.text}" if reason else ""
        yield f"  {label}: {move}, {format_chance(by_move[move].chance)}.{why}"
