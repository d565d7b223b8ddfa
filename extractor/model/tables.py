"""The database table that a class maps."""

from typing import Literal

from msgspec import Struct

RelationKind = Literal["many-to-one", "one-to-many", "one-to-one", "many-to-many"]


class Column(Struct, frozen=True):
    """`name` is the database's. `type` is in the framework's words, such as `CharField`."""

    name: str
    primary_key: bool = False
    type: str | None = None
    foreign_key: bool = False
    nullable: bool = False
    unique: bool = False
    references: str | None = None
    """The full name of the table that it points at, where the column itself says so."""


class Relation(Struct, frozen=True):
    """A target that is dynamic or polymorphic is a placeholder, such as `${owner_type}`."""

    name: str
    kind: RelationKind
    target: str
    target_id: str | None = None
    optional: bool = False
    reverse: str | None = None
    """The name by which the target reaches back."""
    through: str | None = None
    """The association table, or the relation that it goes by way of."""
    missing: bool = False
    """True if the target is certain not to exist."""
    line: int = 0


class Table(Struct, frozen=True):
    name: str
    columns: tuple[Column, ...] = ()
    relations: tuple[Relation, ...] = ()
    schema: str | None = None

    @property
    def full_name(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name
