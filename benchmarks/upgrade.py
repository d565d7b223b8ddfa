"""Score and time `upgrade` on real plugins, beside ty, and print the tables of docs/upgrade.md.

    python benchmarks/upgrade.py FOLDER [accuracy] [speed] [scale]

FOLDER gets each ecosystem of benchmarks/ecosystems, once. The truth is learnt by RUNNING the
plugins: each is imported and used with both hosts, and is broken if something newly fails.
ty must be on the PATH. It checks each plugin with both hosts, and any new error counts.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from measuring import SYSTEM_MODEL, compile_bytecode, measure
from packaging.utils import canonicalize_name

ECOSYSTEMS = Path(__file__).with_name("ecosystems")
OLD, NEW = "env", "new-with-requirements"
TRIAL = """
import importlib, json, sys
steps, names, failed = json.loads(sys.argv[1]), {"__name__": "demo"}, {}
for label, code in steps.items():
    try:
        exec(code, names)
    except BaseException as error:
        failed[label] = repr(error)[:160]
json.dump(failed, open("failed.json", "w"))
"""


def install(target: Path, *arguments: str) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--target", target, *arguments], check=True)


def failures(steps: dict[str, str], *paths: Path) -> dict[str, str]:
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-S", "-W", "ignore", "-c", TRIAL, json.dumps(steps)]
        subprocess.run(command, cwd=scratch, env=environment, capture_output=True, timeout=300)
        return json.loads(Path(scratch, "failed.json").read_text())


def truth_of(folder: Path) -> dict[str, str | None]:
    """The first new failure of each plugin. It installs the ecosystem if that is not done."""
    if not (saved := folder / "truth.json").exists():
        plan = tomllib.loads((ECOSYSTEMS / f"{folder.name}.toml").read_text(encoding="utf-8"))
        install(folder / OLD, *plan["old"], *plan["also"], *plan["plugins"])
        install(folder / NEW, *plan["new"])
        found = {}
        for pin, use in plan["plugins"].items():
            name = pin.partition("==")[0]
            install(own := folder / "plugins" / name, "--no-deps", pin)
            paths = [file.relative_to(own).with_suffix("").parts for file in own.rglob("*.py")]
            kept = sorted(p for p in paths if {"tests", "test", "bin", "__main__"}.isdisjoint(p))
            modules = [".".join(parts).removesuffix(".__init__") for parts in kept]
            steps = {
                "set-up": f"PACKAGES = {sorted({parts[0] for parts in kept})}\n{plan['before']}",
                "use": f"{use}\n{plan.get('after', '')}",
                **{module: f"__import__({module!r})" for module in modules},
            }
            before, now = failures(steps, folder / OLD), failures(steps, folder / NEW, folder / OLD)
            if before.keys() & {"set-up", "use"}:
                sys.exit(f"{pin} fails with the old host: {before}")
            found[name] = next((now[label] for label in now if label not in before), None)
        saved.write_text(json.dumps(found, indent=1))
    return {canonicalize_name(name): why for name, why in json.loads(saved.read_text()).items()}


def upgrade_command(folder: Path, scratch: str, *more: str | Path) -> list[str | Path]:
    (app := Path(scratch, "app")).mkdir(exist_ok=True)
    sides = "--from", folder / OLD, "--to", folder / NEW
    return [*SYSTEM_MODEL, "upgrade", app, *sides, "--cache-dir", Path(scratch, "cache"), *more]


def broken_by_ty(folder: Path) -> set[str]:
    def errors(plugin: Path, *sides: str) -> set[tuple[str, str]]:
        command = ["ty", "check", "--output-format", "concise", "--python-version", "3.11", "."]
        command += (f"--extra-search-path={folder / side}" for side in sides)
        said = subprocess.run(command, cwd=plugin, capture_output=True, text=True).stdout
        return set(re.findall(r"(?m)^(\S+:\d+):\d+: \w+\[([\w-]+)\]", said))

    plugins = sorted((folder / "plugins").iterdir())
    return {canonicalize_name(p.name) for p in plugins if errors(p, NEW, OLD) - errors(p, OLD)}


def accuracy(root: Path) -> None:
    print("| Host | Plugins | Broken | Found | Unproven | ty found | ty unproven | Lines |")
    print("| --- |" + " --: |" * 7)
    notes = []
    for folder in (root / file.stem for file in sorted(ECOSYSTEMS.glob("*.toml"))):
        truth = truth_of(folder)
        broken = {name for name, why in truth.items() if why}
        with tempfile.TemporaryDirectory() as scratch:
            commands = (upgrade_command(folder, scratch, "--format", f) for f in ("json", "text"))
            data, text = (subprocess.run(each, capture_output=True).stdout for each in commands)
        ours, theirs = set(json.loads(data)["breaks"]), broken_by_ty(folder)
        counts = [
            len(each) for named in (ours, theirs) for each in (named & broken, named - broken)
        ]
        cells = folder.name, len(truth), len(broken), *counts, len(text.splitlines())
        print("|", " | ".join(map(str, cells)), "|", flush=True)
        notes += (f"missed: {name}: {truth[name]}" for name in sorted(broken - ours))
        notes += (f"unproven: {name}" for name in sorted(ours - broken))
    print("", *notes, "", sep="\n")


def speed(root: Path, rounds: int = 15) -> None:
    """The commands take turns, so that a change in the machine's load meets all of them."""
    truth_of(folder := root / "django")
    walls: dict[str, list[float]] = {"ty, twice on each plugin": [], "cold": [], "again": []}
    for _ in range(rounds):
        start = time.perf_counter()
        broken_by_ty(folder)
        seconds = [time.perf_counter() - start]
        with tempfile.TemporaryDirectory() as scratch:
            seconds += (measure(upgrade_command(folder, scratch), [1]).wall for _ in range(2))
        for found, each in zip(walls.values(), seconds, strict=True):
            found.append(each)
    medians = {name: statistics.median(found) for name, found in walls.items()}
    print("| Run | Wall | Ratio to ty |\n| --- | --: | --: |")
    for name, wall in medians.items():
        print(f"| {name} | {wall:.2f} s | {wall / next(iter(medians.values())):.2f} |")
    print()


def copy_plugin(plugin: Path, number: int, site: Path) -> None:
    """Under other names, for its distribution and its packages."""
    info = next(plugin.glob("*.dist-info"))
    tops = [each.name for each in plugin.iterdir() if (each / "__init__.py").exists()]
    renamed, paths = re.compile(rf"\b({'|'.join(tops)})\b"), []
    for file in (file for top in tops for file in (plugin / top).rglob("*.py")):
        top, *rest = file.relative_to(plugin).parts
        paths.append("/".join([f"{top}_{number}", *rest]))
        (copy := site / paths[-1]).parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(renamed.sub(rf"\1_{number}", file.read_text("utf-8")), "utf-8")
    (own := site / f"copy{number}_{info.name}").mkdir()
    text = (info / "METADATA").read_text("utf-8")
    (own / "METADATA").write_text(text.replace("\nName: ", f"\nName: copy{number}-"), "utf-8")
    (own / "RECORD").write_text("".join(f"{path},,\n" for path in paths), "utf-8")


def scale(root: Path) -> None:
    """Django's plugins, copied as often as it takes."""
    truth_of(folder := root / "django")
    plugins = sorted((folder / "plugins").iterdir())
    print("| Plugins | Wall | CPU | Largest process |\n| --: | --: | --: | --: |")
    for count in (50, 100, 200):
        with tempfile.TemporaryDirectory() as scratch:
            (site := Path(scratch, "site")).mkdir()
            for number in range(len(plugins), count):
                copy_plugin(plugins[number % len(plugins)], number, site)
            cost = measure(upgrade_command(folder, scratch, "--users", site), [1])
        print(f"| {count} | {cost.wall:.1f} s | {cost.cpu:.1f} s | {cost.megabytes:.0f} MB |")


def main() -> None:
    parts = {each.__name__: each for each in (accuracy, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    options = parser.parse_args()
    if not shutil.which("ty"):
        sys.exit("ty was not found: install it, and put it on the PATH.")
    compile_bytecode()
    for name in options.parts or parts:
        parts[name](options.folder.resolve())


if __name__ == "__main__":
    main()
