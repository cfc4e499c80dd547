"""The npm package as its user gets it: packed, and installed outside the checkout."""

import json
import re
import shutil
import sys
import tomllib
import zipfile
from contextlib import closing
from http.client import HTTPConnection

from tests.client.package.manual import FIRST, aimed_at
from tests.docs.blocks import ROOT, block
from tests.support.node import output_of
from tests.support.server import ServerProcess

PACKAGE = ROOT / "client/tickhold_client/web/protocol"


def test_the_first_example_runs_and_exits(node, project, server):
    assert block("client/tickhold_client/web/protocol/README.md", "connect").text == FIRST.text
    (project / "first.mjs").write_text(aimed_at(server, FIRST))
    assert output_of(node, "first.mjs", cwd=project) == "1\n"


def test_it_exports_what_it_declares_and_no_other_module(node, project):
    program = """console.log(...Object.keys(await import("tickhold")));
        await import("tickhold/core.js").catch(({ code }) => console.log(code));"""
    names, refusal = output_of(node, "--input-type=module", "-e", program, cwd=project).splitlines()
    declared = re.findall(r"export (?:class|function) (\w+)", (PACKAGE / "api.d.ts").read_text())
    assert names.split() == sorted(declared)
    assert refusal == "ERR_PACKAGE_PATH_NOT_EXPORTED"


def test_it_has_the_projects_version_and_licence():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert json.loads((PACKAGE / "package.json").read_text())["version"] == version
    assert (PACKAGE / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_reconnecting_to_a_scripted_server(node, project):
    shutil.copy(ROOT / "tests/client/web/fake-server.mjs", project)
    report = output_of(node, "--test-reporter=tap", "reconnecting.test.mjs", cwd=project)
    assert "# fail 0" in report


def test_accounts_and_rooms_on_a_real_server(node, project, server):
    report = output_of(node, "--test-reporter=tap", "real.test.mjs", server.ws_url, cwd=project)
    assert "# fail 0" in report


def test_what_npm_installs_in_the_package_is_neither_built_nor_served(tmp_path):
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "client/tickhold_client").mkdir(parents=True)
    (tmp_path / "client/tickhold_client/__init__.py").touch()
    package = shutil.copytree(PACKAGE, tmp_path / PACKAGE.relative_to(ROOT))
    (package / "node_modules/ws").mkdir(parents=True, exist_ok=True)
    (package / "node_modules/ws/index.js").touch()

    output_of(sys.executable, "-m", "hatchling", "build", "--target=wheel", cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        built = [name.partition("/web/protocol/")[2] for name in wheel.namelist()]
    assert set(built) - {""} == {path.name for path in PACKAGE.iterdir() if path.is_file()}

    with ServerProcess(tmp_path / "data", env={"PYTHONPATH": str(tmp_path / "client")}) as server:
        assert status(server, "/main.js") == 404, "the copy is not the one that is served"
        assert status(server, "/protocol/index.js") == 200
        assert status(server, "/protocol/node_modules/ws/index.js") == 404


def status(server, path):
    with closing(HTTPConnection(server.host, server.http_port)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status
