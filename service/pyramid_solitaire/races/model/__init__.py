"""The rules of racing, with no I/O.

A `Room` holds one `Series` after another, a series' rounds are `Race`s, and a race has an `Entry`
for each racer. All are immutable. Each function of `opening`, `joining`, `starting`, `hosting` and
`ending` returns a changed `Race`, or raises the error that the player is shown.
"""
