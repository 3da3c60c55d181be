"""The /docs page: Scalar, showing the two documents. The web client's build supplies scalar.js."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

_FOLDER = Path(__file__).parent
_PAGE = Template((_FOLDER / "page.html").read_text("utf-8"))
_SCRIPT = (_FOLDER / "page.js").read_text("utf-8")
_SCRIPT_HASH = b64encode(sha256(_SCRIPT.encode()).digest()).decode()

# Scalar needs inline styles. Nothing may be loaded from another origin, or sent to one.
CONTENT_SECURITY_POLICY = (
    f"default-src 'self'; script-src 'self' 'sha256-{_SCRIPT_HASH}'; "
    "style-src 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def render_page(sub_path: str) -> str:
    return _PAGE.substitute(sub_path=escape(sub_path), script=_SCRIPT)
