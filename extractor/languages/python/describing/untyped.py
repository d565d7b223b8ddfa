"""The members that a file reads on parameters of no known type."""

from collections.abc import Iterator

from extractor.languages.python.semantics.standard import Library
from extractor.languages.python.sites.recorder import Recorder
from extractor.model.sites import UntypedParameter

_COMMONEST = ("builtins.dict", "builtins.list", "builtins.set", "builtins.str", "io.StringIO")


def untyped_parameters(sites: Recorder, library: Library) -> Iterator[UntypedParameter]:
    """Only those with several members, which a common class of the standard library lacks."""
    for name, reads in sites.untyped_reads.items():
        written = name.rpartition("(")[2].removesuffix(")")
        kept = [
            each
            for each in reads
            if each.name[:2] != "__"
            and {"", each.user, written}.isdisjoint(sites.probed.get(each.name, ()))
        ]
        members = {each.name for each in kept}
        if len(members) > 1 and not any(members <= library.members_of(n) for n in _COMMONEST):
            yield UntypedParameter(name, sites.path, tuple(dict.fromkeys(kept)))
