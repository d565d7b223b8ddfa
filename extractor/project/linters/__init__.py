"""Read the config of another import linter, and say it in our rules."""

from collections.abc import Collection, Iterator
from pathlib import Path

from extractor.model.proposals import Conversion
from extractor.project.linters import import_linter, tach


def conversions(root: Path, modules: Collection[str]) -> Iterator[Conversion]:
    """`modules` has the name of every module and package, to tell which match nothing yet."""
    for linter in (import_linter, tach):
        if found := linter.convert(root, modules):
            yield found
