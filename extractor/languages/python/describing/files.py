"""All records of one file."""

from extractor.languages.base import Resolution
from extractor.languages.python.combining import DescribedFile
from extractor.languages.python.describing.cards import Cards
from extractor.languages.python.describing.changes import topic_number
from extractor.languages.python.describing.declarations import declarations_of
from extractor.languages.python.describing.definitions import constants_of, functions_of
from extractor.languages.python.describing.gaps import (
    Causes,
    carded_sites,
    class_making_gaps,
    uncarded_sites,
    unread_gaps,
)
from extractor.languages.python.describing.modules import Modules
from extractor.languages.python.describing.outside import OutsideRecords
from extractor.languages.python.describing.untyped import untyped_parameters
from extractor.languages.python.semantics.inferring.inference import Inference
from extractor.languages.python.semantics.program import Program
from extractor.languages.python.semantics.registry import Registry
from extractor.languages.python.semantics.scopes import PyModule
from extractor.languages.python.sites.skimming import Skimmer
from extractor.languages.python.sites.walk import ModuleWalk


class Describer:
    def __init__(self, program: Program, watched_calls: frozenset[str] = frozenset()) -> None:
        self._watched = watched_calls
        self._watched_in_hosts = frozenset(program.skimming.watched_calls)
        self._registry = Registry(program)
        self._inference = Inference(self._registry)
        self._cards = Cards(self._inference)
        self._modules = Modules(program, self._inference.symbols)
        self._outside = OutsideRecords(self._registry)
        self._program, self._skimmer = program, Skimmer(self._inference)
        self._causes: Causes = {}
        # Now, since describing one file may run more of another.
        self._uncarded = {each: uncarded_sites(each, self._registry) for each in program.modules}

    def describe(self, module: PyModule) -> tuple[DescribedFile, tuple[str, ...]]:
        """Its records, and the other files whose lines they hold."""
        walk = ModuleWalk(module, self._inference, self._skimmer)
        entries = self._registry.entries_in(module)
        with self._program.reading_bodies_of(module):
            uses_of_classes = [walk.uses_of_class(entry) for entry in entries]
            uses, sites = walk.uses_of_module(), walk.sites
            class_making = tuple(class_making_gaps(module, sites.named_calls, self._causes))
            watched = self._watched_in_hosts if self._program.skims(module) else self._watched
            declarations = declarations_of(module, self._inference, watched)
        cards = [self._cards.card(*pair) for pair in zip(entries, uses_of_classes, strict=True)]
        record = self._modules.record(module, uses, sites)
        gaps = [gap for entry in entries for gap in self._cards.gaps(entry)]
        referred = [use.id for found in (uses, *[card.uses for card in cards]) for use in found]
        referred += [name for card in cards for name in (*card.mro_ids, card.metaclass)]
        resolution = Resolution(
            cards,
            [record],
            self._outside.among(referred),
            [*gaps, *unread_gaps(module), *sites.gaps],
            list(functions_of(module, self._inference)),
            list(constants_of(module, self._inference)),
            calls=sites.calls,
            unresolved_calls=sites.unresolved_calls,
            outside_calls=sites.outside_calls,
            accesses=list(dict.fromkeys(sites.accesses)),
            missing_names=sites.missing_names(),
            declarations=[declarations],
            untyped_parameters=list(untyped_parameters(sites, self._program.library)),
            sends=sites.dispatches.sends,
            listeners=sites.dispatches.listeners,
        )
        paths, topics = self._inference.queries.take_sources()
        module.lookups.inferred_from |= paths
        module.lookups.topics |= set(map(topic_number, topics))
        carded, uncarded = carded_sites(entries), self._uncarded[module]
        others = {path for path, _ in (*carded, *uncarded)} | walk.other_paths
        described = DescribedFile(
            resolution,
            tuple(sorted(sites.assigned)),
            class_making,
            carded,
            uncarded,
        )
        return described, tuple(sorted(others - {record.path}))
