"""The 28 places of the pyramid, numbered from the apex, left to right.

A shape is a bit mask of the places that still hold a card.
"""

from functools import cache

ROWS = 7
PLACES = 28
FULL_SHAPE = (1 << PLACES) - 1

ROW_OF: tuple[int, ...] = tuple(row for row in range(ROWS) for _ in range(row + 1))
COVERS: tuple[tuple[int, ...], ...] = tuple(
    (place + row + 1, place + row + 2) if row < ROWS - 1 else () for place, row in enumerate(ROW_OF)
)
"""For each place, the places that rest on it."""


@cache  # Play reaches only 1,430 shapes.
def free_places(shape: int) -> tuple[int, ...]:
    return tuple(
        place
        for place in range(PLACES)
        if shape >> place & 1 and not any(shape >> cover & 1 for cover in COVERS[place])
    )
