"""Seeded models, which are compared with what Django, SQLAlchemy and pydantic make of them."""

import random
import warnings

import pytest

import extractor

DJANGO = [
    "class M#(models.Model):\n    a = models.TextField(<<|null=True|null=YES|**NULL>>)",
    "class M#(models.Model):\n    a = models.IntegerField(primary_key=True<<|, db_column='nr'>>)",
    """
    class M#(models.Model):
        pk = models.CompositePrimaryKey("<<to|to_id>>", "day")
        to = models.ForeignKey(<<Root|"Root">>, models.CASCADE, related_name="+")
        day = models.DateField()
    """,
    """
    class A#(models.Model):
        to = models.<<ForeignKey|OneToOneField>>(Root, models.CASCADE, related_name="+")
        gone = models.TextField()
        class Meta:
            abstract = True
            <<db_table = "t#"|app_label = "site_"|order_with_respect_to = "to">>
    class M#(A#):
        gone = None
        <<pass|class Meta: pass|class Meta(A#.Meta): pass>>
    """,
    """
    class P#(Root):
        class Meta:
            proxy = True
    class M#(<<Root|P#|Group>>):
        <<pass|own = models.IntegerField(primary_key=True)>>
    """,
    "class M#(Root):\n    up = models.OneToOneField(Root, models.CASCADE, parent_link=True)",
    """
    def link#(to):
        return models.ForeignKey(to, models.CASCADE, null=True, related_name="+")
    class Plain#:
        no_column = models.TextField()
    class M#(Plain#, models.Model):
        first = link#(<<Root|"self"|settings.AUTH_USER_MODEL>>)
        many = models.ManyToManyField(Root, related_name="+")
    """,
    """
    class Optional#(models.TextField):
        def __init__(self, *args, **options):
            options["null"] = <<True|False>>
            super().__init__(*args, **options)
    class M#(models.Model):
        a = Optional#(<<|null=False>>)
    """,
    "class M#(AbstractUser):\n    <<pass|username = None|groups = None>>",
    """
    class M#(models.Model):
        a = models.TextField(**{'db_column': 'x'})
    """,
    """
    class M#(models.Model):
        a = models.TextField(name='b')
    """,
    """
    T# = partial(models.TextField, null=True)
    class M#(models.Model):
        a = T#()
    """,
    """
    class A#(models.Model):
        a = models.TextField()
        class Meta:
            abstract = True
    class M#(A#):
        @property
        def a(self): return 1
    """,
    """
    class A#(models.Model):
        a = models.TextField()
        class Meta:
            abstract = True
    class X#:
        a = None
    class M#(X#, A#): pass
    """,
    """
    class A#(models.Model):
        a = models.TextField()
        class Meta:
            abstract = True
    class Typed#:
        a: str
    class M#(Typed#, A#): ...
    """,
]
DJANGO_HEAD = """
from functools import partial
from django.conf import settings
from django.contrib.auth.models import AbstractUser, Group
from django.db import models
YES, NULL = True, {"null": True}
class Root(models.Model): ...
"""
CRATE = "from django.db import models\nclass Crate(models.Model): ..."
APPS = """
from django.apps import AppConfig
class Usual(AppConfig):
    name = "site_.yard"
    default = True
    <<pass|label = "lot">>
    <<pass|default_auto_field = "django.db.models.SmallAutoField">>
class Other(AppConfig):
    name = "site_.yard"
    label = "other"
"""
SETTINGS = """
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "site_"]
INSTALLED_APPS += ["site_.yard<<|.apps.Other>>"<<|, "site_.yard.freight">>]
DEFAULT_AUTO_FIELD = "django.db.models.<<Auto|BigAuto>>Field"
"""


def relations(table):
    return {each.name: [each.kind, each.target.rpartition(".")[2]] for each in table.relations}


@pytest.mark.parametrize("seed", range(4))
def test_django(tree, ask, drawn, seed):
    rng = random.Random(seed)
    root = tree(
        {
            "settings.py": drawn([SETTINGS], rng),
            **{f"site_/{folder}__init__.py": "" for folder in ("", "yard/", "yard/freight/")},
            "site_/yard/apps.py": drawn([APPS], rng),
            "site_/yard/models.py": DJANGO_HEAD
            + drawn(DJANGO * 3, rng)
            + "import site_.yard.freight.models",
            "site_/yard/freight/models.py": CRATE,
        }
    )
    ours = {
        card.short_name: [
            table.name,
            {c.name: [c.primary_key, c.nullable, c.foreign_key] for c in table.columns},
            relations(table),
            next((c.type for c in table.columns if c.name == "id"), None),
        ]
        for card in extractor.extract(root).cards
        if (table := card.table)
    }
    assert ours == ask("tables", root, "django")


SQLALCHEMY_HEAD = """
from functools import partial
from typing import Annotated, Optional
from sqlalchemy import JSON, Column, ForeignKey, Integer, MetaData, Table
from sqlalchemy import ForeignKeyConstraint, PrimaryKeyConstraint, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, declarative_base, declared_attr
from sqlalchemy.orm import column_property, mapped_column, relationship
from sqlmodel import Field, Relationship, SQLModel
shared = MetaData(<<|schema="main">>)
class Modern(DeclarativeBase):
    metadata = shared
Base = <<Modern|declarative_base(metadata=shared)>>
Key = Annotated[int, mapped_column(primary_key=True)]
Maybe = Optional[int]
class Keyed:
    id: Mapped[Key]
"""
SQLALCHEMY = [
    """
    class M#(Keyed, Base):
        __tablename__ = "t#"
        a: Mapped[<<int|Optional[int]|Maybe>>]
        b: Mapped[<<int|Maybe>>] = mapped_column(<<|"bee"|nullable=True|nullable=False>>)
        c<<|: Mapped[int]>> = <<Column|mapped_column>>(Integer<<|, nullable=False>>)
    """,
    """
    class P#(Keyed, Base):
        __tablename__ = "t#"
        __table_args__ = <<{"schema": "north"}|({"schema": "north"},)>>
        down = relationship("M#", viewonly=True<<|, uselist=False>>)
    class M#(Keyed, Base):
        __tablename__ = "t#"
        __table_args__ = (UniqueConstraint(<<|"id", >>"up_id"), {"schema": "south"})
        up_id = Column(ForeignKey(<<"north.t#.id"|P#.id|P#.__table__.c.id>>))
        up = relationship(<<P#|"P#"|lambda: P#>>)
    """,
    """
    class P#(Base):
        __tablename__ = "p#"
        __table_args__ = (PrimaryKeyConstraint("a", "b"),)
        a = Column(Integer)
        b = Column(Integer)
        down: Mapped[<<list["M#"]|"M#">>] = relationship(viewonly=True)
    class Linked#:
        @declared_attr.directive
        def __table_args__(cls):
            return (ForeignKeyConstraint(["x", "y"], ["p#.a", "p#.b"]),)
    class M#(Keyed, Linked#, Base):
        __tablename__ = "t#"
        x = Column(Integer)
        y = Column(Integer)
        up = relationship("P#")
    """,
    """
    class M#(Keyed, Base):
        __tablename__ = "t#"
        up_id = Column(ForeignKey("t#.id"))
        other<<|: Mapped["M#"]>> = relationship("M#"<<|, remote_side="M#.id">>)
    """,
    """
    class P#(Keyed, Base):
        __tablename__ = "p#"
        best_id = Column(ForeignKey("t#.id"))
        all = relationship("M#", <<foreign_keys="M#.up_id"|primaryjoin="P#.id == M#.up_id">>)
        best = relationship("M#", foreign_keys=<<best_id|[best_id]|"P#.best_id">>)
    class M#(Keyed, Base):
        __tablename__ = "t#"
        up_id = Column(ForeignKey("p#.id"))
    """,
    """
    class P#(Keyed, Base):
        __tablename__ = "p#"
        <<pass|__table_args__ = {"schema": "north"}>>
    class Single#(P#):
        more = Column(Integer)
    class Joined#(P#):
        __tablename__ = "t#"
        id = Column(ForeignKey(P#.id), primary_key=True)
    """,
    """
    class Named#(Base):
        __abstract__ = True
        @declared_attr
        def __tablename__(cls):
            return cls.__name__.lower()
    class P#(Keyed, Named#): ...
    class M#(P#):
        id = Column(ForeignKey("p#.id"), primary_key=True)
    """,
    """
    link# = Table(
        "l#", Base.metadata, Column("a", ForeignKey("p#.id")), Column("b", ForeignKey("far.t#.id"))
    )
    class P#(Keyed, Base):
        __tablename__ = "p#"
        many = relationship("M#", secondary=link#)
    class M#(Base):
        __table__ = Table(
            "t#", shared, Column("id", Integer), PrimaryKeyConstraint("id"), schema="far"
        )
    """,
    """
    class P#(SQLModel, table=True):
        id: Optional[int] = Field(default=None, primary_key=True)
        a: <<int|Optional[int]>> = Field(<<|sa_column=Column(Integer)|nullable=True>>)
    class M#(SQLModel, table=True):
        __table_args__ = {"schema": "north"}
        up_id: int = Field(foreign_key="p#.id", primary_key=True)
        up: P# = Relationship()
    """,
    """
    class M#(Keyed, Base):
        __tablename__ = 't#'
        b: Mapped[list[Optional[int]]] = mapped_column(JSON)
        c: Mapped[dict[str, int | None]] = mapped_column(JSON)
    """,
    """
    class M#(Keyed, Base):
        __tablename__ = 't#'
        a = column_property(Column(Integer))
    """,
    """
    C# = partial(Column, nullable=False)
    class M#(Keyed, Base):
        __tablename__ = 't#'
        a = C#(Integer)
    """,
    """
    class C#(Column):
        inherit_cache = True
    class M#(Keyed, Base):
        __tablename__ = 't#'
        a = C#(Integer)
    """,
    """
    class M#(Keyed, Base):
        __tablename__ = 't#'
        pass
    M#.late = Column(Integer)
    """,
    """
    def fk#(t): return ForeignKey(f'{t}.id')
    class M#(Keyed, Base):
        __tablename__ = 't#'
        a = Column(fk#('t#'))
    """,
    """
    class X#:
        a = Column(Integer)
    class M#(X#, Keyed, Base):
        __tablename__ = 't#'
        @property
        def a(self): return 1
    """,
]


@pytest.mark.parametrize("seed", range(3))
def test_sqlalchemy(tree, ask, drawn, seed):
    rng = random.Random(seed)
    root = tree({"models.py": drawn([SQLALCHEMY_HEAD], rng) + drawn(SQLALCHEMY * 3, rng)})
    ours = {
        card.short_name: [
            table.full_name,
            {c.name: [c.primary_key, c.nullable, c.references] for c in table.columns},
            relations(table),
        ]
        for card in extractor.extract(root).cards
        if (table := card.table)
    }
    assert ours == ask("tables", root, "sqlalchemy")


PYDANTIC_HEAD = """
from pydantic import BaseModel, ConfigDict, create_model
from pydantic.dataclasses import dataclass
FROZEN, THAWED = ConfigDict(frozen=True), {"frozen": False}
class Shared:
    frozen = True
class Cold(BaseModel, frozen=True): ...
class Warm(BaseModel):
    model_config = THAWED
"""
PYDANTIC = [
    "class M#(<<BaseModel|Cold|Warm|Cold, Warm|Warm, Cold>>):\n    a: int",
    "class M#(<<BaseModel|Cold>>):\n    model_config = <<FROZEN|THAWED|ConfigDict(strict=True)>>",
    "class M#(<<BaseModel|Cold>>):\n    model_config = <<ConfigDict|dict>>(**<<FROZEN|THAWED>>)",
    "class M#(BaseModel):\n    model_config = {**FROZEN<<|, **THAWED|, 'strict': True>>}",
    "class M#(<<BaseModel|Cold>>):\n    class Config:\n        <<frozen = 1|frozen = 0|pass>>",
    "class M#(BaseModel<<|, frozen=False>>):\n    class Config(Shared): ...",
    "@dataclass(config=<<FROZEN|THAWED>>)\nclass M#:\n    a: int",
    "@dataclass\nclass M#:\n    __pydantic_config__ = <<FROZEN|THAWED>>",
    "M# = create_model('M#', __config__=<<FROZEN|THAWED>>, a=(int, 0))",
]


def config_of(cls):
    return getattr(cls, "model_config", None) or getattr(cls, "__pydantic_config__", {})


@pytest.mark.parametrize("seed", range(2))
def test_pydantic(model_of, drawn, seed):
    source, made = PYDANTIC_HEAD + drawn(PYDANTIC * 5, random.Random(seed)), {"__name__": "m"}
    with warnings.catch_warnings(action="ignore"):
        exec(source, made)
    cards = [card for card in model_of({"m.py": source}).cards if card.short_name[0] == "M"]
    assert {card.short_name: ("frozen" in card.flags, card.unknown_flags) for card in cards} == {
        name: (config_of(cls).get("frozen", False), ())
        for name, cls in made.items()
        if name[0] == "M"
    }
