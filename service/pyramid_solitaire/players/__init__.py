"""Guests and their tokens, and handing over or deleting all that is known of one."""
