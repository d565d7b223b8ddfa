"""The database table that a class maps."""

from typing import Literal

from msgspec import Struct

RelationKind = Literal["many-to-one", "one-to-many", "one-to-one", "many-to-many"]


class Column(Struct, frozen=True):
    name: str
    primary_key: bool = False
    type: str | None = None


class Relation(Struct, frozen=True):
    name: str
    kind: RelationKind
    target: str
    target_id: str | None = None


class Table(Struct, frozen=True):
    name: str
    columns: tuple[Column, ...] = ()
    relations: tuple[Relation, ...] = ()
