"""A namespace for each resource. An argument left at None takes the service's default.

`page` returns one page of a list. `all` takes the same arguments and yields every item, so its
`limit` only says how many are fetched at a time.

For a day, a create with the same `idempotency_key` and arguments returns what the first one made.
Each call has a new key by default, which its resends share.
"""
