"""Time system-model beside griffe on one package, and print the table of docs/performance.md.

    pip install --target corpus django==5.2.20
    python benchmarks/speed.py corpus/django --griffe path/to/griffe

The commands take turns, so that a change in the machine's load meets all of them.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import SYSTEM_MODEL, Cost, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("package", type=Path)
    parser.add_argument("--griffe", default="griffe")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not (griffe := shutil.which(options.griffe)):
        sys.exit("griffe was not found: install it, and name it with --griffe.")
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(shutil.copytree(options.package, Path(scratch, options.package.name)))
        cache = ["--cache-dir", Path(scratch, "cache")]
        measure([*SYSTEM_MODEL, "generate", package, *cache])
        edited = max(package.rglob("*.py"), key=lambda path: path.stat().st_size)
        original = edited.read_text(encoding="utf-8")
        cold = [*SYSTEM_MODEL, "extract", "--no-cache", package]
        commands = {
            "`griffe dump -X`": [griffe, "dump", "-X", "-s", scratch, package.name],
            "`extract --no-cache`": cold,
            "`extract --no-cache --jobs 1`": [*cold, "--jobs", "1"],
            "`check`, the largest file edited": [*SYSTEM_MODEL, "check", package, *cache],
            "`--help`": [*SYSTEM_MODEL, "--help"],
        }
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for number in range(options.rounds):
            edited.write_text(f"{original}\nEDITED = {number}\n", encoding="utf-8")
            for name, command in commands.items():
                costs[name].append(measure(command))
    print("| Command | Wall | Ratio to griffe | CPU | Largest process |")
    print("| --- | ---: | ---: | ---: | ---: |")
    peer = next(iter(costs.values()))
    for name, runs in costs.items():
        wall, cpu, megabytes = map(statistics.median, zip(*runs, strict=True))
        ratio = statistics.median(a.wall / b.wall for a, b in zip(runs, peer, strict=True))
        print(f"| {name} | {wall:.2f} s | {ratio:.2f} | {cpu:.2f} s | {megabytes:.0f} MB |")


if __name__ == "__main__":
    main()
