"""When the whole service was away, so that this decides no race."""
