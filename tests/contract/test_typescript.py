"""Types generated from the document leave optional what is optional."""

import subprocess
import sys

import pytest

from tests.contract.documents import DOCS, OPENAPI

SCHEMAS = OPENAPI["components"]["schemas"]
OPTIONAL = {
    name: schema["properties"].keys() - set(schema.get("required", ()))
    for name, schema in SCHEMAS.items()
    if "properties" in schema
}
TOOLS = ["--package=openapi-typescript@7.13.0", "--package=typescript@5.9.3"]


def test_no_optional_field_has_a_default_where_openapi_typescript_would_find_it():
    fields = [SCHEMAS[name]["properties"][field] for name in OPTIONAL for field in OPTIONAL[name]]
    assert fields
    assert [field for field in fields if "default" in field] == []


@pytest.mark.installs
def test_openapi_typescript_with_its_defaults_requires_no_optional_field(tmp_path):
    lines = ['import type { components } from "./api";', 'type S = components["schemas"];']
    for name, fields in OPTIONAL.items():
        lines += (f'const {name}_{one}: Pick<S["{name}"], "{one}"> = {{}};' for one in fields)
    lines += [
        'const race: S["NewRace"] = { passes: "1", start: "anytime", max_players: 4 };',
        "// @ts-expect-error",
        'const wrong: S["NewRace"] = { start: "never" };',
    ]
    (tmp_path / "use.ts").write_text("\n".join(lines))
    npm = [sys.executable, DOCS.parent / "tools/node.py", "npm", "exec", "--yes", *TOOLS, "--"]
    for command in (
        ["openapi-typescript", DOCS / "openapi.json", "--output", "api.ts"],
        ["tsc", "--noEmit", "--strict", "use.ts"],
    ):
        subprocess.run([*npm, *command], cwd=tmp_path, check=True)
