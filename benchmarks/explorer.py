"""Time the explorer in headless Chromium: python benchmarks/explorer.py [--classes N] [PATH]

Without PATH it makes a tree in which half of all classes extend one base. Each time runs from the
event to the end of the layout that follows it.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

PER_MODULE = 50
RUNS = 5
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
KEYSTROKE = """(query) => {
  const box = document.getElementById("search");
  const start = performance.now();
  box.value = query;
  box.dispatchEvent(new Event("input"));
  document.body.getBoundingClientRect();
  return performance.now() - start;
}"""


def write_tree(root: Path, classes: int) -> None:
    (root / "base.py").write_text("class Base: ...\n")
    for first in range(0, classes - 1, PER_MODULE):
        lines = ["from base import Base"]
        for number in range(first, min(first + PER_MODULE, classes - 1)):
            earlier = f"OrderHandler{number - 1}" if number > first else "Base"
            lines += [
                f"class OrderHandler{number}({earlier if number % 2 else 'Base'}):",
                f'    """Handles orders of sort {number}."""',
                f"    limit = {number}",
                *(f"    def step_{n}(self, order: {earlier}) -> int: ..." for n in range(5)),
            ]
        (root / f"module_{first}.py").write_text("\n".join(lines))


def measure(file: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        times: dict[str, list[float]] = {"load": [], "keystroke": []}
        for _ in range(RUNS):
            page = browser.new_page(offline=True)
            page.goto(file.as_uri())
            page.wait_for_selector("h1")
            times["load"].append(page.evaluate("document.body.offsetHeight && performance.now()"))
            for text in ("handler 42", "step", "zzz"):
                for length in (*range(1, len(text) + 1), 0):
                    times["keystroke"].append(page.evaluate(KEYSTROKE, text[:length]))
            page.close()
        for name, found in times.items():
            print(f"{name:10} median {median(found):6.0f} ms   worst {max(found):6.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path)
    parser.add_argument("--classes", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "explorer.html")
        if arguments.path is None:
            write_tree(Path(scratch), arguments.classes)
        command = ["html", arguments.path or scratch, "--no-cache", "-o", file]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "extractor", *command], check=True)
        print(f"written in {time.perf_counter() - start:.1f} s, {file.stat().st_size / 1e6:.1f} MB")
        measure(file)


if __name__ == "__main__":
    main()
