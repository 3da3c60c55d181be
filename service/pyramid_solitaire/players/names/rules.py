"""What a new name or title may not be. Those that are stored already stay as they are."""

import re
import unicodedata

from pyramid_solitaire.computer.rivals import LEVELS, names_at
from pyramid_solitaire.players.names.lookalikes import spellings
from pyramid_solitaire.players.names.word_list import WordList
from pyramid_solitaire.players.store import DELETED_NAME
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
# A club may well be an office's admin team, but no player is one.
_OFFICES = WordList(["admin", "administrator", "moderator"])
_SERVICES = {spellings(name)[0].letters for name in ("staff", "support", "official")}
_NAMESAKE_TAG = re.compile(r"#\s*[2-9a-hjkmnp-z]{4}\W*$")


class NameRules:
    def __init__(self, word_list: WordList) -> None:
        self._word_list = word_list

    def check(self, text: str | None, field: str, current: str | None = None) -> None:
        if text and text != current and (fault := self._fault(text)):
            raise InvalidRequestError(fault, field)

    def check_player(self, name: str | None, current: str | None = None) -> None:
        self.check(name, "name", current)
        if not name or name == current:
            return
        if _OFFICES.is_in(name) or any(one.letters in _SERVICES for one in spellings(name)):
            raise InvalidRequestError("it could be taken for the operator; choose another", "name")
        if _NAMESAKE_TAG.search(unicodedata.normalize("NFKC", name).casefold()):
            raise InvalidRequestError("it ends like the tag that tells equal names apart", "name")

    def _fault(self, text: str) -> str | None:
        if not draws(text):
            return "it needs at least one visible character"
        if len(unicodedata.normalize("NFKD", text)) > _MOST_SPELT_OUT:
            return f"spelt out, it has more than {_MOST_SPELT_OUT} characters"
        for spelling in (*spellings(text), *spellings(text.strip("0123456789!|@$#_-. "))):
            if whom := _POSES.get(spelling.letters):
                return f"it could be taken for {whom}; choose another"
        if self._word_list.is_in(text):
            return "it holds a word that this server does not allow; choose another"
        return None
