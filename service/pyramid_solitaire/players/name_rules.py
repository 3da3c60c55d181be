"""What a new name or title may not be. Those that are stored already stay as they are."""

import unicodedata

from pyramid_solitaire.honest.rivals import LEVELS, names_at
from pyramid_solitaire.players.names import DELETED_NAME
from pyramid_solitaire.players.spellings import spellings
from pyramid_solitaire.players.word_lists import WordList
from pyramid_solitaire.wire.errors import InvalidRequestError
from pyramid_solitaire.wire.names import draws

# One character can stand for eighteen, and the work grows with the cube of the length.
_MOST_SPELT_OUT = 200

_OPERATOR = [
    f"{before} {title}"
    for before in ("", "the", "site", "server", "official", "pyramid", "pyramid solitaire")
    for title in ("admin", "administrator", "moderator", "operator", "system")
]
_POSES = {
    spellings(name)[0].letters: whom
    for whom, names in {
        "a deleted player": [DELETED_NAME],
        "a computer rival": [name for level in LEVELS for name in names_at(level)],
        "the operator": _OPERATOR,
    }.items()
    for name in names
}


class NameRules:
    def __init__(self, word_list: WordList) -> None:
        self._word_list = word_list

    def check(self, text: str | None, field: str, current: str | None = None) -> None:
        if text and text != current and (fault := self._fault(text)):
            raise InvalidRequestError(fault, field)

    def _fault(self, text: str) -> str | None:
        if not draws(text):
            return "it needs at least one visible character"
        if len(unicodedata.normalize("NFKD", text)) > _MOST_SPELT_OUT:
            return f"spelt out, it has more than {_MOST_SPELT_OUT} characters"
        for spelling in (*spellings(text), *spellings(text.strip("0123456789!|@$#_-. "))):
            if whom := _POSES.get(spelling.letters):
                return f"it could be taken for {whom}; choose another"
        if any(map(self._word_list.is_in, spellings(text))):
            return "it holds a word that this server does not allow; choose another"
        return None
