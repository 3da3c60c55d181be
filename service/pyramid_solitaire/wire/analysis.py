"""The analysis of a game's decisions."""

from typing import Annotated

from msgspec import Struct

from pyramid_solitaire.wire.fields import CardName, MoveName, about, open_set


class FaultReason(Struct):
    """Why a move was worse than the best one. Names only cards that were face up."""

    code: Annotated[
        str,
        open_set(
            "The move left cards too few partners, or partners that cannot be freed in time; "
            "went past a waste card that had a use; left cards covered; took the wrong one of "
            "two partners; or used up a card that others could have had.",
            "stranded", "blocked", "buried", "covered", "wrong_partner", "spent",
        ),
    ]  # fmt: skip
    cards: Annotated[tuple[CardName, ...], about("The cards that suffered.")]
    text: Annotated[
        str,
        about(
            "A sentence for a player, with cards in canonical notation. The wording may change.",
            "It used the last Five that 8C could pair with.",
        ),
    ]


Chance = Annotated[
    float,
    about(
        "The share of possible stock orders in which this move can still win. Exactly 0 or 1 "
        "only where proven for every order; an estimate is from 0.001 to 0.999.",
        0.42,
    ),
]


class Decision(Struct):
    """A move that had an alternative."""

    index: Annotated[int, about("The move's zero-based index in the replay's `log`.")]
    move: Annotated[MoveName, about("The move that was made.")]
    chance: Chance
    best_move: Annotated[MoveName, about("The move with the best chance.")]
    best_chance: Annotated[float, about("The `chance` of `best_move`, from 0 to 1.", 0.61)]
    judgement: Annotated[
        str,
        open_set(
            "Rates the move by the chance that it lost, beyond the sampling error: "
            "none, under 0.05, or at least 0.05, 0.10 or 0.15. "
            "A `fatal` move is at least an `inaccuracy`.",
            "best", "good", "inaccuracy", "mistake", "blunder",
        ),
    ]  # fmt: skip
    fatal: Annotated[
        bool, about("Whether it turned a possible win into a loss in every order of the stock.")
    ] = False
    reason: Annotated[FaultReason | None, about("Null for a `best` or `good` move.")] = None


class Analysis(Struct):
    """Separates skill from luck in a game. Uses only the cards that the player had seen."""

    decisions: Annotated[list[Decision], about("In the order of play.")]
    accuracy: Annotated[
        float | None,
        about(
            "The share of decisions judged `best` or `good`, among those made while a win was "
            "possible. Null if there were none.",
            0.94,
        ),
    ]
    outcome: Annotated[
        str,
        open_set(
            "Won, lost with a wrong move, lost without one, or given up while the cards seen "
            "left a chance.",
            "won", "misplayed", "unlucky", "unfinished",
        ),
    ]  # fmt: skip
    faults: Annotated[
        tuple[int, ...],
        about(
            "The `index` of each decision that is neither `best` nor `good`. A `fatal` one is "
            "first, and the others follow by the chance that they lost."
        ),
    ] = ()
    final_chance: Annotated[
        float, about("The `chance` of the position in which the game ended.", 0.42)
    ] = 0.0
