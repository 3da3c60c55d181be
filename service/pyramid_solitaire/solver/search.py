"""Depth-first search over removals, nearest first."""

from pyramid_solitaire.rules import KING, PLACES, RANK, Move, Passes, Position, removal
from pyramid_solitaire.rules.pyramid import free_places
from pyramid_solitaire.solver.open_talon import DEBT_UNIT, OpenTalon, free_mask


class OutOfBudgetError(Exception):
    """The search gave up before it knew."""


class Node:
    __slots__ = ("dead", "debts", "lost", "pairs", "shape", "takes", "wanted")

    def __init__(self, shape: int, debts: int) -> None:
        self.shape = shape
        self.debts = debts
        self.pairs: list[tuple[int, int, int, int]] = []
        self.takes: dict[int, list[int]] = {}
        self.wanted = 0
        self.dead = 0
        self.lost: dict[int, int] = {}


class Search:
    def __init__(self, start: Position, budget: int) -> None:
        self.budget = budget
        self._deck = start.deck
        self._ranks = [RANK[card] for card in start.deck[:PLACES]]
        self._talon = [card for card in start.talon if RANK[card] != KING]
        self._talon_ranks = [RANK[card] for card in self._talon]
        self._cards_of = [0] * (KING + 1)
        for index, card in enumerate(self._talon):
            self._cards_of[RANK[card]] |= 1 << index
        self._open = OpenTalon(start.deck)
        self._nodes: dict[int, Node | None] = {}
        self._line: list[Move] = []

    def winning_pairs(self, position: Position) -> list[Move] | None:
        talon = sum(1 << i for i, card in enumerate(self._talon) if card in position.talon)
        drawn = max(
            (i + 1 for i, card in enumerate(self._talon) if card in position.waste), default=0
        )
        recycles = (
            PLACES
            if position.passes is Passes.UNLIMITED
            else int(position.passes) - position.pass_number
        )
        self._line = []
        debts = self._open.debts(position.shape, talon, self._cards_of)
        if self._wins(position.shape, debts, talon, drawn, recycles):
            return self._line[::-1]
        return None

    def _node(self, shape: int, debts: int) -> Node | None:
        key = debts << PLACES | shape
        if key in self._nodes:
            return self._nodes[key]
        node = None
        if kings := free_mask(shape) & self._open.places_of[KING]:
            node = self._node(shape ^ kings, debts)
        elif self._open.winnable(shape, debts):
            node = Node(shape, debts)
            ranks = self._ranks
            free = free_places(shape)
            for rank in range(1, KING):
                if (shape & self._open.places_of[rank]).bit_count() <= debts // DEBT_UNIT[rank] & 7:
                    node.dead |= self._cards_of[KING - rank]
            for place in free:
                rank = ranks[place]
                node.wanted |= self._cards_of[KING - rank] & ~node.dead
                node.takes.setdefault(KING - rank, []).append(place)
                for other in free:
                    if other < place and ranks[other] + rank == KING:
                        unit = DEBT_UNIT[rank]
                        node.pairs.append(
                            (
                                place,
                                other,
                                shape ^ 1 << place ^ 1 << other,
                                debts - unit if debts // unit & 7 else debts,
                            )
                        )
        self._nodes[key] = node
        return node

    def _wins(self, shape: int, debts: int, talon: int, drawn: int, recycles: int) -> bool:
        node = self._node(shape, debts)
        if node is None:
            return False
        waste = talon & (1 << drawn) - 1
        if not recycles and waste & node.dead:
            floor = (waste & node.dead).bit_length()
            talon = talon >> floor << floor
            return self._wins(
                shape, self._open.debts(shape, talon, self._cards_of), talon, drawn, 0
            )
        shape = node.shape
        if not shape:
            return True
        top = (waste | 1).bit_length() - 1
        time = top - 32 * recycles
        lost_at = node.lost.get(talon, 32)
        if lost_at <= time:
            return False
        self.budget -= 1
        if self.budget < 0:
            raise OutOfBudgetError
        for place, other, after, owed in node.pairs:
            if self._wins(after, owed, talon, drawn, recycles):
                self._line.append(removal(self._deck[place], self._deck[other]))
                return True
        wanted = talon & node.wanted
        ahead = wanted >> top << top
        if recycles:
            ahead |= (wanted ^ ahead) << 32
        ahead &= (1 << min(lost_at + 32 * recycles, 64)) - 1
        while ahead:
            step = (ahead & -ahead).bit_length() - 1
            ahead &= ahead - 1
            index = step & 31
            for place in node.takes[self._talon_ranks[index]]:
                if self._wins(
                    shape ^ 1 << place, debts, talon ^ 1 << index, index, recycles - (step >> 5)
                ):
                    self._line.append(removal(self._deck[place], self._talon[index]))
                    return True
        node.lost[talon] = time
        return False
