"""./run bench [NAME [ARGS]]: the speed table, or the benchmark in the module of that name."""

import runpy
import sys

NAMES = [
    *("speed", "archive", "pressure", "database", "deflate"),
    *("loop", "siege", "dungeon", "puzzles", "shortcuts", "sweeper"),
]

name = sys.argv.pop(1) if len(sys.argv) > 1 else NAMES[0]
if name not in NAMES:
    sys.exit(f"There is no benchmark {name}. There are: {', '.join(NAMES)}.")
runpy.run_module(f"tests.benchmarks.{name}", run_name="__main__", alter_sys=True)
