"""All records of one file."""

from msgspec import Struct
from msgspec.structs import replace

from extractor.languages.base import Resolution
from extractor.languages.python.bodies.inference import Inference
from extractor.languages.python.bodies.walk import ModuleWalk
from extractor.languages.python.describing.cards import Cards
from extractor.languages.python.describing.definitions import constants_of, functions_of
from extractor.languages.python.describing.modules import Modules
from extractor.languages.python.describing.outside import outside_records
from extractor.languages.python.describing.sites import SiteGaps
from extractor.languages.python.resolving.program import Program
from extractor.languages.python.resolving.registry import Registry
from extractor.languages.python.resolving.scopes import PyModule


class DescribedFile(Struct):
    resolution: Resolution
    assigned: tuple[str, ...]
    """The attributes that it adds to objects and modules of any file."""


class Describer:
    def __init__(self, program: Program) -> None:
        self._registry = Registry(program)
        self._inference = Inference(self._registry)
        self._cards = Cards(self._inference)
        self._modules = Modules(program, self._inference.symbols)
        self._site_gaps = SiteGaps(program, self._registry)

    def describe(self, module: PyModule) -> DescribedFile:
        walk, entries = ModuleWalk(module, self._inference), self._registry.entries_in(module)
        cards = [self._cards.card(entry, walk.uses_of_class(entry)) for entry in entries]
        uses, sites = walk.uses_of_module(), walk.sites
        record = self._modules.record(module, uses, sites)
        gaps = [gap for entry in entries for gap in self._cards.gaps(entry)]
        referred = [use.id for found in (uses, *[card.uses for card in cards]) for use in found]
        referred += [name for card in cards for name in (*card.mro_ids, card.metaclass)]
        missing = [
            replace(each, certain=False) if each.name in sites.probed else each
            for each in dict.fromkeys(sites.missing)
        ]
        resolution = Resolution(
            cards,
            [record],
            outside_records(referred, self._registry),
            [*gaps, *self._site_gaps.of(module, sites.named_calls)],
            list(functions_of(module, self._inference)),
            list(constants_of(module, self._inference)),
            sites.calls,
            sites.unresolved_calls,
            sites.outside_calls,
            list(dict.fromkeys(sites.accesses)),
            missing,
        )
        return DescribedFile(resolution, tuple(sorted(sites.assigned)))
