"""The pagination fields of every list."""

from typing import Annotated

from pyramid_solitaire.wire.fields import Form, about

Next = Annotated[str | None, about("The `cursor` of the next page, or null on the last.")]


class PageQuery(Form, kw_only=True):
    limit: Annotated[int, about("The maximum number of items on a page.", 50, ge=1, le=200)] = 50
    cursor: Annotated[str | None, about("The `next` of the previous page.")] = None
