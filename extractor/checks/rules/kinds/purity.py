"""Import purity: importing one module must not load another."""

from collections.abc import Iterator, Mapping

from extractor.checks.globs import prefix_matcher
from extractor.checks.rules.breaches import Breach, Fault, Report, selects_nothing, with_reason
from extractor.checks.rules.context import Context
from extractor.graph.loading import Load, first_loads
from extractor.model.policy import BreachKey, Purity
from extractor.model.tree import Module
from extractor.model.verdicts import Finding

_LONGEST_CHAIN = 50


def check_purity(rule: Purity, context: Context) -> Iterator[Report]:
    loads = context.graph.loads
    selected: dict[str, Module] = {}
    for prefix in rule.modules:
        within = prefix_matcher([prefix])
        found = {
            path: module for path, module in context.graph.modules.items() if within(module.name)
        }
        if not (found or rule.may_be_empty):
            yield selects_nothing(rule.name, f"the prefix `{prefix}` matches no module", prefix)
        selected |= found

    for target in dict.fromkeys(rule.must_not_load):
        yield from context.mentions.check_word(rule.name, "imports", target)
        forbidden = prefix_matcher([target])
        # The target's own modules are exempt, so that `modules` can name a package around it.
        exempt = {path for path, module in context.graph.modules.items() if forbidden(module.name)}
        for prefix in filter(forbidden, rule.modules):
            message = (
                f"{rule.name}: `{prefix}` is itself within `{target}`. Name what is beside it."
            )
            yield Fault("empty-rule", message, prefix)
        last = dict.fromkeys(load for load in loads if load.path in exempt or forbidden(load.name))
        first = first_loads(loads, last)
        for path in selected.keys() & first.keys() - exempt:
            module = selected[path]
            message = with_reason(
                f"{rule.name}: importing {module.name} loads {target}.", rule.reason
            )
            key = BreachKey(rule.name, module.unit, module.name, target)
            yield Breach(key, _finding("impure-import", message, path, first, last))

    unread = dict.fromkeys(
        Load(module.path, module.name, gap.line, "a statement that could not be read", None)
        for module, gap in context.graph.first_gaps("lost-statement")
    )
    unread |= dict.fromkeys(_of_unread_code(loads, context))
    first = first_loads(loads, unread)
    for path in selected.keys() & first.keys():
        module = selected[path]
        message = f"{rule.name}: undecided for {module.name}, which loads source that was not read."
        key = BreachKey(rule.name, module.unit, module.name, undecided=True)
        yield Breach(key, _finding("undecided", message, path, first, unread))


def _of_unread_code(loads: list[Load], context: Context) -> Iterator[Load]:
    """The loads of modules that are in the tree, but whose imports the model lacks."""
    around, modules = context.graph.around, context.graph.modules
    for load in loads:
        is_read = load.path in modules and modules[load.path].name == load.name
        language = modules[load.by_path].language
        if load.unseen or (not is_read and around.left_out(language, load.name)):
            yield load._replace(unseen=True)
    for path, module in modules.items():
        if path.endswith(around.of(module.language).stub_suffixes):
            yield Load(path, module.name, 1, "whatever the code behind this stub imports", None)


def _finding(
    code: str, message: str, path: str, first: Mapping[str, Load], last: Mapping[Load, None]
) -> Finding:
    chain = [first[path]]
    while chain[-1] not in last and len(chain) < _LONGEST_CHAIN:
        chain.append(first[chain[-1].path or ""])
    lines = [
        f"{load.by_path}:{load.line}: {load.by} imports {load.name}"
        if load.line
        else f"{load.by_path}: {load.by} is inside {load.name}, which loads first"
        for load in chain
    ]
    if chain[-1] not in last:
        lines.append("and so on")
    elif code == "undecided" and chain[-1].unseen:
        lines[-1] += ", which is not in the model"
    line = chain[0].line or 1
    return Finding(code=code, message=message, path=path, line=line, detail="\n".join(lines))
