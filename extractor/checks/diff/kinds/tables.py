"""Tables, with their columns and relations."""

from collections.abc import Iterator

from extractor.checks import wording
from extractor.checks.diff.drafts import Draft, subject_of
from extractor.checks.diff.reasons import Why
from extractor.checks.diff.sides import Sides
from extractor.checks.wording import Message
from extractor.model.cards import Card
from extractor.model.tables import Column, Relation, Table


def table_changes(sides: Sides) -> Iterator[Draft]:
    paired = {old.id for old, _ in sides.cards}
    for card in sides.before.model.cards:
        if card.table and card.id not in paired and sides.is_seen(card.path):
            message = wording.changed_member("table", card.table.full_name, None)
            reason = Why.TABLE_REMOVED.of(card.table.full_name)
            yield Draft(
                "table", sides.subject_before(card), message, card.table.full_name, None, reason
            )
    for card in sides.now.model.cards:
        if card.table and card.id not in sides.card_before and sides.was_seen(card.path):
            message = wording.changed_member("table", None, card.table.full_name)
            yield Draft("table", subject_of(card), message, None, card.table.full_name, adds=True)
    for old, new in sides.cards:
        if (old.table or new.table) and not sides.is_partly_seen(old, new):
            for draft in _changes(old.table, new.table, new, sides):
                draft.paths = sides.paths_of(old, new)
                # The schema, or a base with columns, may be in a file that one side cannot read.
                words = [each.table.full_name for each in (old, new) if each.table]
                if (draft.old and draft.new) or not sides.may_depend_on_unread(new.path, *words):
                    yield draft


def _changes(old: Table | None, new: Table | None, card: Card, sides: Sides) -> Iterator[Draft]:
    subject = subject_of(card)
    was, now = old.full_name if old else None, new.full_name if new else None
    if was != now:
        message = wording.changed_member("table", was, now)
        if now is None:
            message = Message("no longer a table (was {})", (was or "",))
        yield Draft("table", subject, message, was, now, Why.TABLE_REMOVED.of(was) if was else None)
    if not (old and new):
        return
    before, after = ({each.name: _column(each) for each in t.columns} for t in (old, new))
    pointed = {(each.name, each.references) for each in new.columns}
    retargeted = {
        c.name for c in old.columns if c.references and (c.name, c.references) not in pointed
    }
    for name in before | after:
        if (was := before.get(name)) != (now := after.get(name)):
            message = wording.changed_member("column", was, now)
            why = Why.RELATION_CHANGED if now else Why.COLUMN_REMOVED
            reason = why.of(f"{new.name}.{name}") if now is None or name in retargeted else None
            yield Draft("column", subject, message, was, now, reason, adds=not was, members=(name,))
    olds, news = ({each.name: each for each in table.relations} for table in (old, new))
    for name in olds | news:
        first, second = olds.get(name), news.get(name)
        was, now = (_relation(each, each.target) if each else None for each in (first, second))
        renamed = first and _relation(first, sides.meaning.name_today(first.target))
        if renamed != now:
            led_to = first and (first.kind, sides.meaning.name_today(first.target))
            is_kept = second is not None and led_to == (second.kind, second.target)
            message = wording.changed_member("relation", was, now)
            reason = Why.RELATION_CHANGED.of(name) if first and not is_kept else None
            yield Draft(
                "relation", subject, message, was, now, reason, adds=not was, members=(name,)
            )


def _column(column: Column) -> str:
    marks = {"primary key": column.primary_key, "unique": column.unique, "null": column.nullable}
    written = f"{column.name}: {column.type}" if column.type else column.name
    written += f" to {column.references}" if column.references else ""
    return ", ".join([written, *[mark for mark, holds in marks.items() if holds]])


def _relation(relation: Relation, target: str) -> str:
    through = f" through {relation.through}" if relation.through else ""
    return f"{relation.name}: {relation.kind} to {target}{through}"
