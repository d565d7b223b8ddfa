"""Join the records of all files, and fill in what only the whole workspace can tell."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from extractor.languages.base import Resolution
from extractor.languages.python.describing.files import DescribedFile
from extractor.languages.python.describing.public import PublicNames


def combine(files: Sequence[DescribedFile]) -> Resolution:
    def gathered(key: str) -> list[Any]:
        return [record for file in files for record in getattr(file.resolution, key)]

    modules, cards = gathered("modules"), gathered("cards")
    functions, constants = gathered("functions"), gathered("constants")
    public = PublicNames(modules, cards)
    assigned = {name for file in files for name in file.assigned}
    return Resolution(
        [public.added_to(card) for card in cards],
        modules,
        list({known.name: known for known in gathered("outside")}.values()),
        gathered("gaps"),
        [public.added_to(function) for function in functions],
        [public.added_to(constant) for constant in constants],
        gathered("calls"),
        gathered("unresolved_calls"),
        gathered("outside_calls"),
        gathered("accesses"),
        [
            replace(each, certain=False) if each.name in assigned else each
            for each in gathered("missing_names")
        ],
    )
