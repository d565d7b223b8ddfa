"""A difference as text, as Markdown for a pull request, and as JSON."""

from collections import defaultdict
from itertools import groupby

import msgspec

from extractor.checks.diff.report import Change, Difference, NotCompared
from extractor.checks.wording import line
from extractor.render.json import to_json
from extractor.render.markdown import span
from extractor.render.terminal import few, one_line, plural

MAX_CONSEQUENCES = 10
MAX_COMMENT_BYTES = 60_000  # GitHub refuses a comment of over 65,536 characters.
_ALL_OF_THEM = "`--format json` has them all"


def difference_text(difference: Difference) -> str:
    lines = []
    several_units = len({change.unit for change in difference.changes}) > 1
    for unit, changes in groupby(difference.changes, key=lambda change: change.unit):
        lines += [f"In {unit}"] if several_units else []
        indent = "  " * several_units
        for change in changes:
            lines.append(indent + line(change.name, change.message))
            for each in change.consequences[:MAX_CONSEQUENCES]:
                lines.append(f"{indent}    {each.path}:{each.line}: {each.message}")
            lines += [f"{indent}    {more}" for more in _more_consequences(change)]
    for (side, reason), paths in _unseen(difference).items():
        lines += [f"not compared: {files} ({side}): {reason}" for files in few(paths)]
    lines += [""] if lines else []
    return "\n".join(map(one_line, [*lines, _total(difference, difference.against)]))


def difference_markdown(difference: Difference) -> str:
    """Members are cut first, changes with consequences last, and the total is always there."""
    heading = f"### Design changes\n\n{_total(difference, span(difference.against))}"
    changes = difference.changes
    blocks = [*map(_change_markdown, changes), *map(_file_markdown, difference.not_compared)]
    titles = [f"In {span(change.unit)}" for change in changes]
    titles += ["Not compared"] * len(difference.not_compared)

    room, kept = MAX_COMMENT_BYTES, set()
    ranks = {n: change.rank for n, change in enumerate(changes) if not change.consequences}
    titled: set[str] = set()
    for number in sorted(range(len(blocks)), key=lambda number: ranks.get(number, -1)):
        title = "" if titles[number] in titled else f"\n**{titles[number]}**\n\n"
        if (size := len(f"{title}{blocks[number]}\n".encode())) <= room:
            room -= size
            kept.add(number)
            titled.add(titles[number])

    parts = [heading]
    for title, numbers in groupby(sorted(kept), key=titles.__getitem__):
        parts += [f"**{title}**", "\n".join(blocks[number] for number in numbers)]
    if len(kept) < len(blocks):
        parts.append(f"{len(blocks) - len(kept)} more did not fit in a comment: {_ALL_OF_THEM}.")
    return "\n\n".join(parts)


def difference_json(difference: Difference) -> bytes:
    document = msgspec.to_builtins(difference)
    for change, record in zip(difference.changes, document["changes"], strict=True):
        record["message"] = str(change.message)
        for consequence, inner in zip(change.consequences, record["consequences"], strict=True):
            inner["message"] = str(consequence.message)
    return to_json(document)


def _unseen(difference: Difference) -> dict[tuple[str, str], list[str]]:
    paths: dict[tuple[str, str], list[str]] = defaultdict(list)
    for file in difference.not_compared:
        paths[file.side, file.reason].append(file.path)
    return paths


def _total(difference: Difference, against: str) -> str:
    count, unseen = len(difference.changes), len({f.path for f in difference.not_compared})
    total = f"{plural(count, 'design change') if count else 'No design change'} against {against}"
    return f"{total}; {plural(unseen, 'file')} not compared." if unseen else f"{total}."


def _change_markdown(change: Change) -> str:
    lines = [f"- {span(change.name)}: {change.message.spell(span)}"]
    for each in change.consequences[:MAX_CONSEQUENCES]:
        lines.append(f"    - {each.message.spell(span)} ({span(f'{each.path}:{each.line}')})")
    return "\n".join([*lines, *(f"    - {more}" for more in _more_consequences(change))])


def _file_markdown(file: NotCompared) -> str:
    # A reason may quote source. In a code span, `@name` and `#1` notify nobody.
    return f"- {span(file.path)} ({file.side}): {span(file.reason)}"


def _more_consequences(change: Change) -> list[str]:
    more = len(change.consequences) - MAX_CONSEQUENCES
    return [f"and {more} more: {_ALL_OF_THEM}"] if more > 0 else []
