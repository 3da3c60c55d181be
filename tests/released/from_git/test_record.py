"""What is committed of a release is what its commit holds."""

import io
import json
import zipfile

from tests.released.trees import sdk_of, tree_of


def files_in(source):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_recorded_sdk_is_the_commits(release):
    recorded = files_in(release.sdk)
    assert "pyramid_client/client.py" in recorded
    assert recorded == files_in(io.BytesIO(sdk_of(release.commit)))


def test_the_recorded_documents_and_names_are_the_commits(release):
    tree = tree_of(release.commit)
    for name in ("openapi", "asyncapi"):
        assert release.read(name) == json.loads((tree.root / f"docs/{name}.json").read_bytes())
    assert release.read("names") == json.loads(tree.run("list_names.py"))
