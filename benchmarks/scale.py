"""Check that cost grows no faster than the input, and print the table of docs/performance.md.

    python benchmarks/scale.py [corpus/django]

Each shape is measured at two sizes, with `extract --no-cache`. Given a package, it is also
measured once and ten times over, as plugins. Last comes `check` after an edit to one plugin.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from measuring import SYSTEM_MODEL, Cost, commit_all, compile_bytecode, measure

EDITS = 15


def subclasses(root: Path, size: int) -> None:
    (root / "base.py").write_text("class Base(Exception):\n    def run(self): ...\n")
    for module in range(size // 50):
        classes = [f"class C{n}(Base):\n    def run(self): ...\n" for n in range(50)]
        (root / f"m{module}.py").write_text("from base import Base\n" + "".join(classes))


def chain(root: Path, size: int) -> None:
    """The first file holds the last class, so that all of the chain is asked for at once."""
    for n in range(size):
        text = f"from m{n + 1:05} import C{n + 1}\nclass C{n}(C{n + 1}):\n    def f{n}(self): ...\n"
        (root / f"m{n:05}.py").write_text(text)
    (root / f"m{size:05}.py").write_text(f"class C{size}: ...\n")


def stars(root: Path, size: int) -> None:
    """Each module imports ten others, in rings, and extends a class from far away."""
    for n in range(size):
        imports = "".join(f"from m{(n + step * step) % size} import *\n" for step in range(1, 11))
        classes = f"class B{n}(Exception): ...\nclass C{n}(B{(n + size // 2) % size}): ...\n"
        (root / f"m{n}.py").write_text(imports + classes)


def copies(root: Path, size: int) -> None:
    package = Path(sys.argv[1])
    for n in range(size):
        ignored = shutil.ignore_patterns("*.mo", "*.po", "__pycache__")
        shutil.copytree(package, root / f"plugins/p{n}" / package.name, ignore=ignored)


def plugins(root: Path, size: int) -> None:
    """A host, and plugins of two modules that each implement its base class."""
    base = "import abc\nclass Base(abc.ABC):\n    @abc.abstractmethod\n    def run(self): ...\n"
    _project(root / "host", {"__init__.py": base})
    for n in range(size):
        classes = "".join(
            f"class C{k}(Base):\n    def run(self):\n        return work()\n" for k in range(5)
        )
        main = f"from host import Base\nfrom .tools import work\n{classes}"
        _project(
            root / f"plugins/p{n}", {"__init__.py": main, "tools.py": "def work():\n    pass\n"}
        )


def _project(folder: Path, modules: dict[str, str]) -> None:
    (folder / folder.name).mkdir(parents=True)
    (folder / "pyproject.toml").write_text(
        f'[project]\nname = "{folder.name}"\ndependencies = ["host"]\n'
    )
    for name, text in modules.items():
        (folder / folder.name / name).write_text(text)


def check_after_an_edit(sizes: Sequence[int]) -> list[Cost]:
    """The median for each size. They take turns, so that a change in load meets all of them."""
    with tempfile.TemporaryDirectory() as scratch:
        costs: dict[Path, list[Cost]] = {Path(scratch, str(size)): [] for size in sizes}
        for root, size in zip(costs, sizes, strict=True):
            plugins(root, size)
            measure([*SYSTEM_MODEL, "generate", root, "--cache-dir", f"{root}.cache"])
            commit_all(root)
        for _ in range(EDITS):
            for root, runs in costs.items():
                with (root / "plugins/p0/p0/tools.py").open("a") as file:
                    file.write("    work()\n")
                runs.append(measure([*SYSTEM_MODEL, "check", root, "--cache-dir", f"{root}.cache"]))
    return [sorted(runs)[EDITS // 2] for runs in costs.values()]


def print_row(title: str, size: int, cost: Cost) -> None:
    print(
        f"| {title} | {size:,} | {cost.wall:.2f} s | {cost.cpu:.2f} s | {cost.megabytes:.0f} MB |"
    )


def main() -> None:
    compile_bytecode()
    shapes: list[tuple[str, Callable[[Path, int], None], tuple[int, int]]] = [
        ("Subclasses of one base", subclasses, (500, 5000)),
        ("Depth of a chain", chain, (100, 1000)),
        ("Modules in a web of star imports", stars, (200, 2000)),
    ]
    if sys.argv[1:]:
        shapes.append((f"Copies of {Path(sys.argv[1]).name}, as plugins", copies, (1, 10)))
    print("| Shape | Size | Wall | CPU | Largest process |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for title, write, sizes in shapes:
        for size in sizes:
            with tempfile.TemporaryDirectory() as root:
                write(Path(root), size)
                cost = measure([*SYSTEM_MODEL, "extract", "--no-cache", root])
            print_row(title if size == sizes[0] else "", size, cost)
    few, many = check_after_an_edit((50, 500))
    print_row("Plugins: `check` after an edit to one", 50, few)
    print_row("", 500, many)


if __name__ == "__main__":
    main()
