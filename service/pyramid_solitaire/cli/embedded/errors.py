class EmbeddedError(Exception):
    """An embedded store cannot run. The message tells the operator what to do about it."""
