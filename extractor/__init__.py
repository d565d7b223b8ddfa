"""Model the classes of a source tree without running it.

>>> import extractor
>>> model = extractor.extract("examples/plugins")
>>> names = [card.name for card in model.cards]
"""

from __future__ import annotations

import os
from pathlib import Path

from extractor.model.cards import Card
from extractor.model.errors import SystemModelError
from extractor.model.tree import Gap, Model

__all__ = ["Card", "Gap", "Model", "SystemModelError", "extract"]


def extract(path: str | os.PathLike[str] = ".", *, cache: bool = True) -> Model:
    """Return the model of `path`, resolved within its workspace, as `system-model extract` does.

    Raises SystemModelError if the path or config is wrong, or there is nothing to scan.
    """
    from extractor.analysis.options import ReadOptions
    from extractor.commands.modelling import analyse  # Late, so that `--help` stays quick.

    return analyse(Path(path), ReadOptions(cache=cache)).selected
