"""Check that cost grows no faster than the input, and print the table of docs/performance.md.

    python benchmarks/scale.py [corpus/django]

Each shape is measured at two sizes, with `extract --no-cache`. Given a package, it is also
measured once and ten times over, as plugins.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from measuring import SYSTEM_MODEL, measure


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


def main() -> None:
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
                wall, cpu, megabytes = measure([*SYSTEM_MODEL, "extract", "--no-cache", root])
            label = title if size == sizes[0] else ""
            print(f"| {label} | {size:,} | {wall:.1f} s | {cpu:.1f} s | {megabytes:.0f} MB |")


if __name__ == "__main__":
    main()
