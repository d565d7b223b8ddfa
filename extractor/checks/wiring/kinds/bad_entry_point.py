"""The target of an entry point does not exist, or two units claim one name in a group."""

from collections import Counter
from collections.abc import Iterator

from extractor.checks.wiring.linker import Linker
from extractor.checks.wiring.problems import Certainty, Problem
from extractor.checks.wiring.suggestions import with_nearest
from extractor.checks.wording import Message
from extractor.graph.grouping import grouped
from extractor.model.tree import EntryPoint, Module, Unit

_CODE = "bad-entry-point"
_SCRIPTS = ("console_scripts", "gui_scripts")


def bad_entry_points(linker: Linker) -> Iterator[Problem]:
    entries = [(unit, entry) for unit in linker.model.units for entry in unit.entry_points]
    for unit, entry in entries:
        module_name, names = entry.module, entry.names
        if not all(map(str.isidentifier, module_name.split("."))):
            continue  # A template's placeholder, or a group that holds no import paths.
        module = linker.graph.module_named(module_name, unit.name)
        if absent := _left_out(entry, module):
            reason = Message("the wheel leaves out {}. Add it to the project's packages", (absent,))
            yield _problem(entry, reason, absent, "", Certainty.CERTAIN)
        elif module:
            yield from _absent_name(entry, module, names, linker)
        elif names or not _is_split_by_its_host(entry, unit, linker):
            yield from _absent_module(entry, unit, module_name, linker)
    yield from _rival_claims(entries)


def _left_out(entry: EntryPoint, module: Module | None) -> str | None:
    """A module that the wheel lacks, and without which the entry point cannot be loaded."""
    imports = module.imports if module else ()
    sure = [
        each.name for each in imports if not (each.guarded or each.type_only or each.in_function)
    ]
    return next((name for name in (entry.module, *sure) if name in entry.left_out), None)


def _is_split_by_its_host(entry: EntryPoint, unit: Unit, linker: Linker) -> bool:
    """Whether it is `module.Name`, which a host may load itself, though no installer can."""
    module_name, _, name = entry.module.rpartition(".")
    module = linker.graph.module_named(module_name, unit.name)
    return bool(module and entry.group not in _SCRIPTS and name in (*module.names, *module.exports))


def _rival_claims(entries: list[tuple[Unit, EntryPoint]]) -> Iterator[Problem]:
    # Where one target has several names, as a back end has one for each platform, a name tells
    # when a plugin applies, and not which one it is.
    targets = Counter((unit.name, entry.group, entry.target) for unit, entry in entries)
    of_alternatives = {group for (_, group, _), n in targets.items() if n > 1} - {*_SCRIPTS}
    for claims in grouped(((e.group, e.name), (unit, e)) for unit, e in entries).values():
        for unit, entry in claims if len(claims) > 1 else ():
            own = unit.distribution or unit.name
            if rival := next((u for u, _ in claims if (u.distribution or u.name) != own), None):
                message = Message(
                    "{} also claims the entry point {} in {}", (rival.name, entry.name, entry.group)
                )
                is_meant = entry.group in of_alternatives
                certainty = Certainty.POSSIBLE if is_meant else Certainty.CERTAIN
                at = entry.path, entry.line, _subject(entry)
                yield Problem(_CODE, message, *at, rival.name, certainty=certainty, raises=False)


def _absent_module(entry: EntryPoint, unit: Unit, name: str, linker: Linker) -> Iterator[Problem]:
    absent = name
    while (package := absent.rpartition(".")[0]) and not _exists(package, linker):
        absent = package
    language = linker.language_of(unit)
    if _exists(name, linker) or not language:
        return
    if any(linker.may_exist_unread(language, each) for each in (name, absent)):
        return
    word = absent.rpartition(".")[2]
    if (around := linker.graph.module_named(package, unit.name)) and linker.may_be_generated(
        around, word
    ):
        return
    message = Message("there is no module {}", (absent,))
    hinted = with_nearest(message, word, linker.graph.submodules.get(package, ()))
    # Another distribution may have it, unless it lies in a package of ours or is close to one.
    prefix = f"{package}." * bool(package)
    own = {
        module.name.removeprefix(prefix).partition(".")[0]
        for module in linker.graph.modules_of(unit.name)
        if module.name.startswith(prefix)
    }
    is_required = any(each.name.replace("-", "_") == word for each in unit.requirements)
    is_near = with_nearest(message, word, own) != message and not is_required
    is_ours = package in linker.graph.modules_by_name or is_near
    is_alone = unit.requirements_complete and not unit.requirements and not package
    certainty = Certainty.CERTAIN if is_ours or is_alone else Certainty.LIKELY
    yield _problem(entry, hinted, package, word, certainty)


def _exists(name: str, linker: Linker) -> bool:
    return name in linker.graph.modules_by_name or name in linker.graph.submodules


def _absent_name(
    entry: EntryPoint, module: Module, names: list[str], linker: Linker
) -> Iterator[Problem]:
    if not names:
        return
    first, *rest = names
    choices = linker.graph.module_names(module).known
    if first not in choices:
        is_closed = module.names_complete and not linker.graph.gaps_in(module.path)
        message = with_nearest(Message("{} has no {}", (module.name, first)), first, choices)
        yield _problem(entry, message, module.name, first, _certain_if(is_closed))
    card = linker.graph.cards.get(linker.graph.id_in(module, first))
    if rest and card and not linker.has(card, rest[0]):
        choices = linker.graph.member_names(card).known
        message = with_nearest(Message("{} has no {}", (card.name, rest[0])), rest[0], choices)
        yield _problem(entry, message, card.id, rest[0], _certain_if(not linker.unknowns(card)))


def _certain_if(is_closed: bool) -> Certainty:
    return Certainty.CERTAIN if is_closed else Certainty.LIKELY


def _problem(
    entry: EntryPoint, reason: Message, owner: str, member: str, certainty: Certainty
) -> Problem:
    message = Message(
        f"the entry point {{}} leads nowhere: {reason.template}", (entry.name, *reason.quoted)
    )
    at = entry.path, entry.line, _subject(entry)
    return Problem(_CODE, message, *at, owner, member, certainty)


def _subject(entry: EntryPoint) -> str:
    return f"{entry.group}:{entry.name}"
