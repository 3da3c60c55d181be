"""A namespace for each resource. An argument left at None takes the service's default.

`page` returns one page of a list. `all` takes the same arguments and yields every item, so its
`limit` only says how many are fetched at a time.
"""
