"""Django's models: tables, relations, and the members that its metaclass adds."""

from collections.abc import Iterator
from functools import cached_property

from extractor.frameworks import (
    CannotKnow,
    Code,
    Column,
    Fact,
    HasMember,
    HasRole,
    IsTable,
    Registers,
    Relates,
    placeholder,
)
from extractor.frameworks.builtin.django_settings import setting, setting_named, text_with_settings
from extractor.frameworks.facts import Target
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.declarations import Call, Member, Name, Value, last_word
from extractor.model.tables import RelationKind

_MODEL = ("django.db.models.Model", "django.contrib.gis.db.models.Model")
_USER_BASES = ("django.contrib.auth.Abstract*User", "django.contrib.auth.PermissionsMixin")
_AUTH = "django.contrib.auth.models"
_RELATION_KINDS: dict[str, RelationKind] = {
    "OneToOneField": "one-to-one",
    "ManyToManyField": "many-to-many",
    "GenericRelation": "one-to-many",
    "ForeignKey": "many-to-one",
    "ParentalKey": "many-to-one",
}
_CONTRIB_APPS = ("admin", "auth", "contenttypes", "flatpages", "redirects", "sessions", "sites")
_USER_COLUMNS = {
    "AbstractBaseUser": "password last_login",
    "PermissionsMixin": "is_superuser",
    "AbstractUser": "password last_login is_superuser username first_name last_name email"
    " is_staff is_active date_joined",
}


def read(code: Code) -> Iterator[Fact]:
    models = _Models(code)
    for card in models.cards.values():
        yield from models.facts(card)
    yield from _admin_registrations(code)


def _admin_registrations(code: Code) -> Iterator[Fact]:
    for card, call in code.decorated_classes("django.contrib.admin.register"):
        for model in call.arguments:
            yield Registers("django.contrib.admin.site", card, call, last_word(model))
    for call in code.calls("django.contrib.admin.site.register"):
        if admin := call.argument(1, "admin_class"):
            yield Registers("django.contrib.admin.site", admin, call, last_word(call.argument(0)))


class _Models:
    def __init__(self, code: Code) -> None:
        self._code = code
        found = code.classes(*_MODEL, *_USER_BASES, "django.contrib.auth.models.User")
        self.cards = {card.id: card for card in found if not card.local}
        # The base of these is a library's, such as `TimeStampedModel`.
        for card in code.model.cards:
            is_candidate = not card.mro_complete and "models" in card.module.split(".")
            if is_candidate and card.id not in self.cards and self._has_model_fields(card):
                self.cards[card.id] = card

    def _has_model_fields(self, card: Card) -> bool:
        return not card.local and any(
            name != "output_field"
            and isinstance(each.value, Call)
            and self._code.matches(each.value, "django.db.models.*Field", "django.db.ForeignKey")
            for owner in self._code.lineage(card)
            for name, each in self._code.declaration(owner).attributes.items()
        )

    def facts(self, card: Card) -> Iterator[Fact]:
        fields = self._fields(card)
        for name, call in fields.items():
            yield from self._field_facts(card, name, call)
        if self._option(card, "abstract") is True:
            yield HasRole(card, "abstract model", "Its Meta says that it is abstract.")
            return
        yield from self._members(card)
        if self._option(card, "proxy") is True:
            yield HasRole(card, "proxy model", "Its Meta says that it is a proxy.")
            return
        columns = [column for n, call in fields.items() if (column := self._column(n, call))]
        if not any(call.keywords.get("parent_link") for call in fields.values()):
            for parent in self._concrete_parents(card):
                link = f"{parent.short_name.lower()}_ptr"
                is_key = not any(column.primary_key for column in columns)
                columns.insert(0, Column(f"{link}_id", is_key, "OneToOneField", foreign_key=True))
                yield Relates(card, link, "one-to-one", parent, card)
        for base in self._library_bases(card):
            short = base.rpartition(".")[2]
            if short not in _USER_COLUMNS:
                yield CannotKnow(card, f"`{card.short_name}` may have more columns from `{base}`")
                continue
            columns[:0] = [Column(n) for n in _USER_COLUMNS[short].split() if n not in fields]
            for name, target in (("groups", "Group"), ("user_permissions", "Permission")):
                if short != "AbstractBaseUser" and name not in fields:
                    yield Relates(card, name, "many-to-many", f"{_AUTH}.{target}", card)
        if not any(column.primary_key for column in columns):
            columns.insert(0, Column("id", True, "AutoField"))
            yield HasMember(card, "id")
        yield IsTable(card, self._table_name(card), list(dict.fromkeys(columns)))

    def _members(self, card: Card) -> Iterator[Fact]:
        code = self._code
        names = ["DoesNotExist", "MultipleObjectsReturned"]
        values = (
            v.value for c in code.lineage(card) for v in code.declaration(c).attributes.values()
        )
        if not any(isinstance(value, Call) and _is_manager(code, value) for value in values):
            names.append("objects")
        return (HasMember(card, name, "class attribute") for name in names)

    def _library_bases(self, card: Card) -> list[str]:
        bases = (
            name
            for owner in self._contributors(card)
            for name, known_as in zip(owner.bases, owner.base_ids, strict=True)
            if name == known_as
        )
        plain = ("builtins.", "typing.", "abc.", "django.db.", "django.contrib.gis.")
        return [name for name in dict.fromkeys(bases) if not name.startswith(plain)]

    def _option(self, card: Card, name: str) -> Value:
        meta = self._code.file(card.path).classes.get(f"{card.name}.Meta")
        return (
            self._code.follow(meta.attributes[name].value)
            if meta and name in meta.attributes
            else None
        )

    def _is_abstract(self, card: Card) -> bool:
        return self._option(card, "abstract") is True

    def _contributors(self, card: Card) -> list[Card]:
        """Itself, and the abstract models whose fields it copies."""
        ancestors = [each for each in self._code.lineage(card)[1:] if each.id in self.cards]
        taken = {i for each in ancestors if not self._is_abstract(each) for i in each.mro_ids}
        return [card, *[each for each in ancestors if each.id not in taken]]

    def _concrete_parents(self, card: Card) -> list[Card]:
        ids = (known_as for owner in self._contributors(card) for known_as in owner.base_ids)
        parents = [self.cards[each] for each in dict.fromkeys(ids) if each in self.cards]
        return [
            p
            for p in parents
            if not self._is_abstract(p) and p.name != "django.db.models.base.Model"
        ]

    def _fields(self, card: Card) -> dict[str, Call]:
        values: dict[str, Value] = {}
        for owner in reversed(self._contributors(card)):
            values |= {n: v.value for n, v in self._code.declaration(owner).attributes.items()}
        return {
            name: call
            for name, value in values.items()
            if isinstance(call := self._code.follow(value), Call) and self._is_field(call)
        }

    def _is_field(self, call: Call) -> bool:
        return bool(self._kind(call)) or any(n.endswith("Field") for n in self._code.names(call))

    def _kind(self, call: Call) -> RelationKind | None:
        names = self._code.names(call)
        found = (k for word, k in _RELATION_KINDS.items() if any(n.endswith(word) for n in names))
        return next(found, None)

    def _column(self, name: str, call: Call) -> Column | None:
        kind, says = self._kind(call), call.keywords.get
        if kind in ("many-to-many", "one-to-many") or _is_generic(call):
            return None
        return Column(
            self._code.text(says("db_column")) or (f"{name}_id" if kind else name),
            says("primary_key") is True or says("parent_link") is True,
            call.word,
            foreign_key=kind is not None,
            nullable=says("null") is True,
            unique=says("unique") is True or kind == "one-to-one",
        )

    def _field_facts(self, card: Card, name: str, call: Call) -> Iterator[Fact]:
        if "choices" in call.keywords:
            yield HasMember(card, f"get_{name}_display", "method")
        if (kind := self._kind(call)) is None:
            return
        if _is_generic(call):
            by = self._code.text(call.argument(0, "ct_field")) or "content_type"
            yield Relates(card, name, kind, placeholder(by), call)
            return
        target, is_missing = self._target(card, call.argument(0, "to"), call.path)
        is_missing &= call.word in _RELATION_KINDS  # A subclass may take other arguments.
        if isinstance(target, str) and "${" in target:
            yield CannotKnow(call, f"the target of `{card.short_name}.{name}` is set at run time")
        through = None
        if kind == "many-to-many":
            through = self._through(card, name, call)
        elif kind != "one-to-many":
            yield HasMember(card, f"{name}_id")
        reverse = None if kind == "one-to-many" else self._reverse_name(card, kind, call)
        is_optional = call.keywords.get("null") is True
        yield Relates(card, name, kind, target, call, is_optional, reverse, through, is_missing)
        # A unit's records must not depend on who uses it.
        if reverse and isinstance(target, Card) and target.unit == card.unit:
            yield HasMember(target, reverse)

    def _through(self, card: Card, name: str, call: Call) -> str:
        if written := call.keywords.get("through"):
            model, _ = self._target(card, written, call.path)
            return self._table_name(model) if isinstance(model, Card) else str(model)
        return self._code.text(call.keywords.get("db_table")) or f"{self._table_name(card)}_{name}"

    def _reverse_name(self, card: Card, kind: RelationKind, call: Call) -> str | None:
        own = card.short_name.lower()
        default = self._option(card, "default_related_name")
        name = self._code.text(call.keywords.get("related_name") or default)
        if name.endswith("+") or self._is_abstract(card):
            return None
        is_to_itself = kind == "many-to-many" and call.argument(0, "to") == "self"
        if is_to_itself and call.keywords.get("symmetrical") is not False:
            return None
        for field, text in (("class", own), ("model_name", own), ("app_label", self._label(card))):
            name = name.replace(f"%({field})s", text)
        return name or (own if kind == "one-to-one" else f"{own}_set")

    def _target(self, card: Card, written: Value, path: str) -> tuple[Target, bool]:
        """The model that is meant, and whether it is certain not to exist."""
        code, held = self._code, self._code.follow(written)
        if model := code.card(held):
            return model, False
        if self._is_user_model(held):
            is_project = setting(code, "INSTALLED_APPS", path) is not None
            default = "auth.User" if is_project else placeholder("AUTH_USER_MODEL")
            text = code.text(setting(code, "AUTH_USER_MODEL", path)) or default
        elif isinstance(held, Name) and not setting_named(code, held):
            return held.name, False
        else:
            text = text_with_settings(code, written, path)
        if text == "self":
            return card, False
        if not text.replace(".", "_").isidentifier():  # A subclass of the field may supply it.
            return text if "${" in text else placeholder("to"), False
        label, _, name = text.rpartition(".")
        label = label or self._label(card)
        if found := self._by_label.get((label, name.lower())):
            return next((each for each in found if each.unit == card.unit), found[0]), False
        if label not in self._labels and label in _CONTRIB_APPS:
            return f"django.contrib.{label}.models.{name}", False
        # One with no field of its own and a base from a library is not known to be a model.
        for each in code.classes_named(name):
            if not each.mro_complete and each.id not in self.cards and self._label(each) == label:
                return each, False
        return text, label in self._labels and not self._has_hidden_classes

    def _is_user_model(self, value: Value) -> bool:
        if isinstance(value, Call):
            return value.word == "get_user_model" or value.argument(1) == "AUTH_USER_MODEL"
        return setting_named(self._code, value) == "AUTH_USER_MODEL"

    def _table_name(self, card: Card) -> str:
        named = self._code.text(self._option(card, "db_table"))
        return named or f"{self._label(card)}_{card.short_name.lower()}"

    def _label(self, card: Card) -> str:
        """That of its app."""
        for owner in self._contributors(card):
            if label := self._code.text(self._option(owner, "app_label")):
                return label
        parts = card.module.split(".")
        if "models" in parts[1:]:
            app = parts[: parts.index("models", 1)]
            return self._apps.get(".".join(app)) or app[-1]
        packages = (".".join(parts[:end]) for end in range(len(parts), 0, -1))
        labels = (self._apps[each] for each in packages if each in self._apps)
        return next(labels, card.package.rpartition(".")[2])

    @cached_property
    def _apps(self) -> dict[str, str]:
        """The label of each package that has an AppConfig."""
        code, labels = self._code, {}
        for config in code.classes("django.apps.AppConfig"):
            name, label = (code.attribute(config, key) for key in ("name", "label"))
            if name and (package := code.text(name.value)):
                labels[package] = code.text(label.value) if label else package.rpartition(".")[2]
        return labels

    @cached_property
    def _by_label(self) -> dict[tuple[str, str], list[Card]]:
        return grouped(((self._label(c), c.short_name.lower()), c) for c in self.cards.values())

    @cached_property
    def _labels(self) -> set[str]:
        return {label for label, _ in self._by_label}

    @cached_property
    def _has_hidden_classes(self) -> bool:
        gaps = self._code.model.gaps
        return any(g.kind in ("unreadable", "no-card") and "models" in g.path for g in gaps)


def _is_generic(call: Call) -> bool:
    """Its target is chosen row by row, and it has no column of its own."""
    return call.word.startswith("Generic") and call.word.endswith("ForeignKey")


def _is_manager(code: Code, call: Call) -> bool:
    callee = call.callee.callee if isinstance(call.callee, Call) else call.callee
    if isinstance(callee, (Member, Name)) and last_word(callee) in ("as_manager", "from_queryset"):
        return True
    return any(name.endswith("Manager") for name in code.names(call))
