"""The installed package's types accept right programs, and refuse wrong ones."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from tests.client.package.manual import FIRST, aimed_at
from tests.docs.blocks import ROOT, block
from tests.support.node import npm, output_of

TYPED = Path(__file__).with_name("typed.ts")


def test_the_compiler_refuses_the_wrong_lines_and_no_others(node, project, server, tmp_path):
    for name in ("package.json", ".npmrc"):
        shutil.copy(ROOT / name, tmp_path)
    npm(tmp_path, "install")
    shutil.copy(TYPED, project)
    (project / "first.ts").write_text(aimed_at(server, FIRST))
    (project / "manual.ts").write_text(aimed_at(server, block("docs/javascript.md", "<Dungeon")))
    options = {"strict": True, "module": "nodenext", "types": [], "skipDefaultLibCheck": True}
    (project / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))

    tsc = [node, tmp_path / "node_modules/typescript/bin/tsc"]
    report = subprocess.run(tsc, cwd=project, capture_output=True, text=True, check=False).stdout

    lines = enumerate(TYPED.read_text().splitlines(), 1)
    wrong = {("typed.ts", str(number)) for number, line in lines if line.endswith("// wrong")}
    assert wrong
    assert set(re.findall(r"^(\S+)\((\d+),\d+\): error", report, re.MULTILINE)) == wrong, report
    assert output_of(node, "manual.js", cwd=project).endswith("\n0\n")
