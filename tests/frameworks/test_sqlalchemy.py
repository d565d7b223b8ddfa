"""SQLAlchemy, SQLModel and pydantic."""

import sys
from textwrap import dedent
from types import ModuleType

import pytest
from sqlalchemy import inspect

DECLARATIVE = """
    from typing import Annotated, Optional
    from sqlalchemy import Column, ForeignKey, Integer, Table
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship
    Key = Annotated[int, mapped_column(primary_key=True)]
    class Base(DeclarativeBase): ...
    class Keyed:
        id: Mapped[Key]
    tagging = Table(
        "tagging", Base.metadata,
        Column("a", ForeignKey("posts.id")), Column("b", ForeignKey("tags.id"))
    )
    class User(Keyed, Base):
        __tablename__ = "users"
        name: Mapped[Optional[str]] = mapped_column("full_name")
        posts: Mapped[list["Post"]] = relationship(back_populates="author")
    class Post(Keyed, Base):
        __tablename__ = "posts"
        author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
        author: Mapped[User] = relationship(back_populates="posts")
        tags = relationship("Tag", secondary=tagging)
    class Tag(Keyed, Base):
        __tablename__ = "tags"
"""
CLASSIC = """
    from sqlalchemy import Column, ForeignKey, Integer
    from sqlalchemy.orm import declarative_base, declared_attr, relationship
    class Common:
        @declared_attr
        def __tablename__(cls):
            return cls.__name__.lower()
        id = Column(Integer, primary_key=True)
    Base = declarative_base(cls=Common)
    class Stamped(Base):
        __abstract__ = True
        at = Column(Integer)
    class Node(Stamped):
        parent_id = Column(ForeignKey("node.id"))
        children = relationship("Node")
        leaves = relationship(lambda: Leaf)
    class Leaf(Base):
        node_id = Column(ForeignKey("node.id"))
        node = relationship(Node, viewonly=True)
"""
KINDS = {"MANYTOONE": "many-to-one", "ONETOMANY": "one-to-many", "MANYTOMANY": "many-to-many"}


@pytest.mark.parametrize("source", [DECLARATIVE, CLASSIC], ids=["declarative", "classic"])
def test_it_agrees_with_the_mappers(found, source, monkeypatch):
    monkeypatch.setitem(sys.modules, "m", module := ModuleType("m"))
    exec(dedent(source), vars(module))
    app = found({"m.py": source})
    mappers = {each.class_.__name__: inspect(each.class_) for each in module.Base.registry.mappers}
    assert app.tables.keys() == mappers.keys()
    for name, mapper in mappers.items():
        assert app.tables[name].name == mapper.local_table.name
        assert {(c.name, c.primary_key) for c in app.tables[name].columns} == {
            (c.name, c.primary_key) for c in mapper.local_table.columns
        }
        assert app.relations(name) == {
            each.key: f"{KINDS[each.direction.name]} m.{each.mapper.class_.__name__}"
            for each in mapper.relationships
        }


def test_sqlmodel_and_constraints(found):
    app = found(
        {
            "m.py": """
                from typing import Annotated
                from sqlmodel import Field, Relationship, SQLModel
                LIMIT = 255
                class ItemBase(SQLModel):
                    title: str = Field(min_length=1, max_length=LIMIT)
                    count: Annotated[int, Field(ge=-1)] | None = None
                class Item(ItemBase, table=True):
                    id: int = Field(primary_key=True)
                    owner_id: int = Field(foreign_key="user.id")
                    owner: "User | None" = Relationship()
                    ghosts: list["Ghost"] = Relationship()
                class User(SQLModel, table=True):
                    id: int = Field(primary_key=True)
            """
        }
    )
    assert list(app.tables) == ["Item", "User"]
    assert app.cards["ItemBase"].role != "ORM model"
    assert app.columns("Item") == "title count id* owner_id"
    assert app.relations("Item") == {"owner": "many-to-one m.User", "ghosts": "one-to-many Ghost"}
    assert [each.missing for each in app.tables["Item"].relations] == [False, True]
    constraints = [field.constraints for field in app.cards["ItemBase"].fields]
    assert constraints == [("min_length=1", "max_length=255"), ("ge=-1",)]
