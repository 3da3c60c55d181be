"""Finds where an answer of today's differs from the one that a release gave."""

# The moment of asking, and who is connected at it, are not stored.
OF_THE_MOMENT = {"server_time", "connected"}
# Wording may change, and a cursor is opaque. Only their presence counts.
OPAQUE = {"title", "detail", "next"}


def differences(where, old, new):
    """Fields that were added since are none."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name not in new:
                yield f"{where}.{name}: is gone"
            elif name in OPAQUE:
                yield from differences(f"{where}.{name}", bool(value), bool(new[name]))
            elif name not in OF_THE_MOMENT:
                yield from differences(f"{where}.{name}", value, new[name])
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(f"{where}[{index}]", *pair)
    elif (type(old), old) != (type(new), new):
        yield f"{where}: was {old!r} and is {new!r}"
