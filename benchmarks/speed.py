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

# Each goes above the first class of the largest file, and so moves nearly all its lines.
EDITS = {
    "`check` after an edit that changes no fact": "# Remark {number}\n",
    "`check` after an edit that binds a new name": "EDITED_{number} = 1\n",
}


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
        cold = [*SYSTEM_MODEL, "extract", "--no-cache", package]
        check = [*SYSTEM_MODEL, "check", package, *cache]
        commands = {
            "`griffe dump -X`": [griffe, "dump", "-X", "-s", scratch, package.name],
            "`extract --no-cache`": cold,
            "`extract --no-cache --jobs 1`": [*cold, "--jobs", "1"],
            **dict.fromkeys(EDITS, check),
            "`--help`": [*SYSTEM_MODEL, "--help"],
        }
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for number in range(options.rounds):
            for name, command in commands.items():
                if name in EDITS:
                    lines = edited.read_text(encoding="utf-8").splitlines(keepends=True)
                    at = next(at for at, line in enumerate(lines) if line.startswith("class "))
                    lines.insert(at, EDITS[name].format(number=number))
                    edited.write_text("".join(lines), encoding="utf-8")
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
