"""Which files of a world a question needs, told from their text before any is parsed.

Of a host, that is what its users import, what those modules import as they load, and the modules
that define what a string names or send a signal to a user. All other files stay within reach of the
interpreter, which parses one only if a name leads there.
"""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from extractor.graph.grouping import reachable
from extractor.project.distributions.callbacks import signals_heard
from extractor.project.distributions.modules import Modules, is_test, starts_of

_WORDS_ALONE = re.sub(rb"\W", b" ", bytes(range(256)))


class Reach(NamedTuple):
    users: list[str]
    before: set[str]
    now: set[str]
    words: set[str]
    """Every word of the users."""


def reach(
    before: Modules,
    now: Modules,
    changed: Collection[str],
    whole: Collection[str],
    only: Collection[str] | None = None,
) -> Reach:
    """The users of what is `changed`, and the files that judging them takes on each side.

    A user is taken `whole` if it is named so, or requires a host: the host may hand it objects in a
    file that imports nothing. Of any other, such as a library with a helper for the host, only the
    files that lead to a host are taken. With `only`, the users are those and what they build on.
    """
    tops = {top for name in changed for top in _top_names(before, name)}
    hosts = {n for n in changed if _top_names(before, n) or tops & _top_names(now, n)}
    others = [name for name in now.distributions if name not in changed]
    if only is not None:
        paths = now.paths_named(
            n for each in only for p in now.paths_of(each) for n in now.named_in(p)
        )
        required = {name: each.required_names for name, each in now.distributions.items()}
        needed = reachable({*only, *map(now.owner, paths)}, required)
        others = [name for name in others if name in needed]
    leading = now.importers(tops, others)
    own: set[str] = set()
    users = []
    for name in others:
        each = now.distributions[name]
        is_plugin = not hosts.isdisjoint(each.required_names)
        groups = tuple(entry.group for entry in each.unit.entry_points)
        is_loaded = any(group.startswith(tuple(tops)) for group in groups) and is_plugin
        is_whole = is_plugin or name in whole
        is_opaque = (each.problem and is_whole) or (each.compiled and is_plugin)
        # A tool may carry the stubs of a host, which never run.
        files = [path for path in leading.get(name, ()) if is_whole or not path.endswith(".pyi")]
        if files or is_loaded or is_opaque:
            users.append(name)
            own.update(now.paths_of(name) if is_whole else files)
    imported = now.paths_named({name for path in own for name in now.named_in(path)})
    own |= {path for path in imported if is_test(path) and now.owner(path) in users}
    own |= {path for path in now.packages_around(own) if now.owner(path) not in changed}
    text = b" ".join(map(now.text, own))
    words = {word.decode() for word in set(text.translate(_WORDS_ALONE).split())}
    modules = _modules_of_hosts(own, (before, now), changed, tops)
    if signals := signals_heard(text):
        modules.update(name for side in (before, now) for name in side.senders(signals, hosts))
    return Reach(users, own | before.paths_named(modules), own | now.paths_named(modules), words)


def _modules_of_hosts(
    users: Collection[str], sides: tuple[Modules, Modules], hosts: Collection[str], tops: set[str]
) -> set[str]:
    named = {name for path in users for name in sides[1].imported_by(path)} | tops
    spelled = {name for path in users for name in sides[1].named_in(path)} - named
    spelled = {name for name in spelled if name.partition(".")[0] in tops}
    named.update(module for side in sides for module in side.passing_on(spelled))
    spelled = {name for side in sides for name in spelled if side.is_of(name, hosts)}
    return _loaded_by(named, sides, hosts) | spelled


def _loaded_by(names: set[str], sides: Iterable[Modules], hosts: Collection[str]) -> set[str]:
    """What one side loads, the other must have too, or it would seem to be gone."""
    while (loaded := {name for side in sides for name in side.loaded_by(names, hosts)}) - names:
        names = names | loaded
    return loaded


def reach_further(
    reached: Reach, before: Modules, now: Modules, hosts: Collection[str], met: Iterable[set[str]]
) -> Reach:
    """`met` has names for each side. The modules of the hosts in which they lie are added."""
    sides = zip((before, now), (reached.before, reached.now), met, strict=True)
    lacking = {
        module
        for side, paths, names in sides
        for module in {start for name in names for start in starts_of(name)}
        if side.is_of(module, hosts) and not side.paths_named([module]) <= paths
    }
    modules = _loaded_by(lacking, (before, now), hosts)
    return reached._replace(
        before=reached.before | before.paths_named(modules),
        now=reached.now | now.paths_named(modules),
    )


def _top_names(side: Modules, name: str) -> set[str]:
    return side.distributions[name].top_names if name in side.distributions else set()
