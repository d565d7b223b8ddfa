"""Time system-model beside its peers on one package, and print the table of docs/performance.md.

    pip install --target corpus django==5.2.20
    python benchmarks/speed.py corpus/django --edit contrib/admindocs/views.py

griffe must be on the PATH. ty and pyrefly are timed too if they are.
The commands take turns, so that a change in the machine's load meets all of them.
"""

import argparse
import ast
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import SYSTEM_MODEL, Cost, commit_all, compile_bytecode, measure


def add_a_call(file: Path) -> None:
    """Make the file's first function call its last."""
    text = file.read_text(encoding="utf-8")
    functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
    last_statement = functions[0].body[-1]
    lines = text.splitlines(keepends=True)
    arguments = ", ".join(["None"] * len(functions[-1].args.args))
    call = f"{' ' * last_statement.col_offset}{functions[-1].name}({arguments})\n"
    lines.insert(last_statement.lineno - 1, call)
    file.write_text("".join(lines), encoding="utf-8")


def add_a_method(file: Path) -> None:
    """To the file's last class. That changes a page, so `check` fails and explains why."""
    text = file.read_text(encoding="utf-8")
    last = [node for node in ast.parse(text).body if isinstance(node, ast.ClassDef)][-1]
    lines, indent = text.splitlines(keepends=True), " " * last.body[0].col_offset
    lines.insert(last.end_lineno or 0, f"{indent}def added_{len(lines)}(self): ...\n")
    file.write_text("".join(lines), encoding="utf-8")


# The edit before each run, the command, and its exit status.
AFTER_AN_EDIT = {
    "`check` after an edit that adds a call": (add_a_call, ["check"], 0),
    "`check` after an edit that adds a method": (add_a_method, ["check"], 1),
    "`diff --against HEAD` after such an edit": (add_a_method, ["diff", "--against", "HEAD"], 1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("package", type=Path)
    parser.add_argument(
        "--edit", required=True, help="a file of the package that has functions and a class"
    )
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if not shutil.which("griffe"):
        sys.exit("griffe was not found: install it, and put it on the PATH.")
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as cache:
        package = Path(shutil.copytree(options.package, Path(scratch, options.package.name)))
        cached = [package, "--cache-dir", cache]
        measure([*SYSTEM_MODEL, "generate", *cached])
        measure([*SYSTEM_MODEL, "check", "--update-baseline", *cached])
        commit_all(package)
        add_a_call(package / options.edit)
        measure([*SYSTEM_MODEL, "diff", "--against", "HEAD", *cached], (0, 1))
        cold = [*SYSTEM_MODEL, "extract", "--no-cache", package]
        checkers = {
            "`ty check`": ["ty", "check", "--exit-zero", "--project", scratch, package],
            "`pyrefly check`": ["pyrefly", "check", "--search-path", scratch, package],
        }
        commands = {
            "`griffe dump -X`": ["griffe", "dump", "-X", "-s", scratch, package.name],
            **{name: command for name, command in checkers.items() if shutil.which(command[0])},
            "`extract --no-cache`": cold,
            "`extract --no-cache --jobs 1`": [*cold, "--jobs", "1"],
            **{name: [*SYSTEM_MODEL, *run[1], *cached] for name, run in AFTER_AN_EDIT.items()},
            "`--help`": [*SYSTEM_MODEL, "--help"],
        }
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for _ in range(options.rounds):
            for name, command in commands.items():
                statuses = [0, 1] if name in checkers else [0]
                if name in AFTER_AN_EDIT:
                    edit, _, *statuses = AFTER_AN_EDIT[name]
                    measure([*SYSTEM_MODEL, "generate", *cached])
                    edit(package / options.edit)
                costs[name].append(measure(command, statuses))
    print("| Command | Wall | Ratio to griffe | CPU | Largest process |")
    print("| --- | ---: | ---: | ---: | ---: |")
    peer = next(iter(costs.values()))
    for name, runs in costs.items():
        wall, cpu, megabytes = map(statistics.median, zip(*runs, strict=True))
        ratio = statistics.median(a.wall / b.wall for a, b in zip(runs, peer, strict=True))
        print(f"| {name} | {wall:.2f} s | {ratio:.2f} | {cpu:.2f} s | {megabytes:.0f} MB |")


if __name__ == "__main__":
    main()
