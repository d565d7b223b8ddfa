"""Score the model against a real Ruby, on libraries that ship with it. It runs their code.

    python benchmarks/ruby_agreement.py [--ruby PROGRAM] [--misses] [LIBRARY...]

Prints the table of docs/ruby.md, and exits 1 if a library is below 97%.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from extractor.analysis.options import ReadOptions
from extractor.commands.modelling import analyse
from extractor.languages.ruby.resolving.standard import table
from extractor.model.cards import Card

LIBRARIES = ("rubygems", "rdoc", "net/http")
TARGET = 97.0
ORACLE = Path(__file__).with_name("ruby_oracle.rb")


def files_of(ruby: str, library: str) -> tuple[Path, list[Path]]:
    """The load path that holds the library; its entry file and the folder of the same name."""
    script = "require ARGV[0]; puts $LOAD_PATH.resolve_feature_path(ARGV[0]).last"
    found = subprocess.run(
        [ruby, "-e", script, library], capture_output=True, text=True, check=True
    )
    entry = Path(found.stdout.strip()).resolve()
    return entry.parents[library.count("/")], [entry, *sorted(entry.with_suffix("").rglob("*.rb"))]


def real_classes(ruby: str, library: str, files: list[Path], scratch: Path) -> dict:
    output = scratch / "real.json"
    command = [ruby, "-W0", ORACLE, output, library, *files]
    subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd=scratch, check=True)
    return json.loads(output.read_text(encoding="utf-8"))


def modelled_classes(load_path: Path, files: list[Path], scratch: Path, own: set[str]) -> dict:
    for file in files:
        copy = scratch / "gem/lib" / file.relative_to(load_path)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    table.cache_clear()
    for name in own:  # The table of standard classes must not give away the answers.
        table().classes.pop(name, None)
    return {
        card.name: card for card in analyse(scratch / "gem", ReadOptions(cache=False)).model.cards
    }


def fault(card: Card | None, real: dict) -> str | None:
    if card is None:
        return "no card"
    bases = [] if real["superclass"] in (None, "Object") else [real["superclass"]]
    if list(card.bases) != bases:
        return f"superclass {list(card.bases)}, in Ruby {bases}"
    if list(card.mro) != real["ancestors"]:
        return f"ancestors {list(card.mro)}, in Ruby {real['ancestors']}"
    return None


def score(ruby: str, library: str, show_misses: bool) -> float:
    load_path, files = files_of(ruby, library)
    with tempfile.TemporaryDirectory() as folder:
        real = real_classes(ruby, library, files, Path(folder))
        cards = modelled_classes(load_path, files, Path(folder), set(real["classes"]))
    faults = {n: why for n, c in real["classes"].items() if (why := fault(cards.get(n), c))}
    unflagged = [name for name in faults if name in cards and cards[name].mro_complete]
    failed = {f"lib/{Path(file).relative_to(load_path)}" for file in real["failed"]}
    known = set(real["known"])
    phantoms = [
        n for n, c in cards.items() if n not in known and not c.guard and c.path not in failed
    ]
    total = len(real["classes"])
    share = 100 * (total - len(faults)) / total
    figures = (
        len(files),
        total,
        total - len(faults),
        f"{share:.1f}%",
        len(unflagged),
        len(phantoms),
    )
    print(f"| {library} | {' | '.join(map(str, figures))} |", flush=True)
    if show_misses:
        for name, why in sorted({**faults, **dict.fromkeys(phantoms, "not in Ruby")}.items()):
            print(f"  {name}: {why}", file=sys.stderr)
    return share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libraries", nargs="*", default=LIBRARIES, metavar="LIBRARY")
    parser.add_argument("--ruby", default="ruby", metavar="PROGRAM")
    parser.add_argument("--misses", action="store_true", help="list each class that differs")
    arguments = parser.parse_args()
    print("| Library | Files | Classes | Exact | Share | Wrong but marked complete | Phantoms |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    shares = [score(arguments.ruby, name, arguments.misses) for name in arguments.libraries]
    sys.exit(min(shares) < TARGET)


if __name__ == "__main__":
    main()
