"""Django's models: tables, relations, and the members that its metaclass adds."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from extractor.frameworks import (
    CannotKnow,
    Code,
    Column,
    Fact,
    HasMember,
    HasRole,
    IsTable,
    Listens,
    Registers,
    Relates,
    Sends,
    placeholder,
)
from extractor.frameworks.builtin.django_apps import Apps
from extractor.frameworks.builtin.django_settings import (
    is_project,
    setting,
    setting_named,
    text_with_settings,
)
from extractor.frameworks.facts import Target
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.declarations import Call, Items, Member, Name, Value, last_word
from extractor.model.tables import RelationKind

_MODEL = ("django.db.models.Model", "django.contrib.gis.db.models.Model")
_USER_BASES = ("django.contrib.auth.Abstract*User", "django.contrib.auth.PermissionsMixin")
_OPTIONS = "django.db.models.options"
_AUTH = "django.contrib.auth.models"
_CONCRETE = (f"{_AUTH}.User", f"{_AUTH}.Group")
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
    for call in code.calls_ending("add_to_class", "contribute_to_class"):
        changed = code.card(call.receiver) or code.card(call.argument(0))
        if changed and changed.id in models.cards:
            yield CannotKnow(call, f"`{changed.short_name}` may gain a column at run time")
    yield from _admin_registrations(code)
    yield from _meta_options(code, models.cards.values())


def _meta_options(code: Code, models: Iterable[Card]) -> Iterator[Fact]:
    """Where Django itself is in sight: it refuses a `Meta` with any name that it does not list."""
    lists = [each for each in code.variables("DEFAULT_NAMES") if each[0].name == _OPTIONS]
    for module, listed in lists[:1]:
        if not (own := [card for card in models if card.unit != module.unit]):
            return
        for name in code.strings(listed.value):
            yield Sends("option", _MODEL[0], name, at=listed)
        constant = code.index.constants.get(f"{module.unit}:{_OPTIONS}.{listed.name}")
        users = {use.path for use in constant.used_by} if constant else ()
        is_closed = all(code.modules[path].unit == module.unit for path in users)
        for card in own:
            meta = code.file(card.path).classes.get(f"{card.name}.Meta")
            for name, each in meta.attributes.items() if meta else ():
                if not name.startswith("_"):
                    yield Listens("option", _MODEL[0], name, f"{card.name}.Meta", each, is_closed)


def _admin_registrations(code: Code) -> Iterator[Fact]:
    for card, call in code.decorated_classes("django.contrib.admin.register"):
        for model in call.arguments:
            yield Registers("django.contrib.admin.site", card, call, last_word(model))
    for call in code.calls("django.contrib.admin.site.register"):
        if admin := call.argument(1, "admin_class"):
            yield Registers("django.contrib.admin.site", admin, call, last_word(call.argument(0)))


class _Models:
    def __init__(self, code: Code) -> None:
        self._code, self._apps = code, Apps(code)
        found = code.classes(*_MODEL, *_USER_BASES, *_CONCRETE)
        self.cards = {card.id: card for card in found if not card.local}
        # The base of these is a library's, such as `TimeStampedModel`.
        for card in code.model.cards:
            is_candidate = not card.mro_complete and "models" in card.module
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
        columns = {n: column for n, call in fields.items() if (column := self._column(n, call))}
        links = {n: call for n, call in fields.items() if call.keywords.get("parent_link")}
        linked = [self._target(card, c.argument(0, "to"), c.path)[0] for c in links.values()]
        for parent in self._concrete_parents(card):
            if parent not in linked:
                name = parent.name if isinstance(parent, Card) else parent
                links[link := f"{name.rpartition('.')[2].lower()}_ptr"] = Call(None)
                column = Column(f"{link}_id", type="OneToOneField", foreign_key=True, unique=True)
                columns = {link: column} | columns
                yield Relates(card, link, "one-to-one", parent, card)
        for base in self._library_bases(card):
            short = base.rpartition(".")[2]
            if short not in _USER_COLUMNS:
                yield CannotKnow(card, f"`{card.short_name}` may have more columns from `{base}`")
                continue
            names = [n for n in _USER_COLUMNS[short].split() if not self._code.attribute(card, n)]
            own = {n: Column(n, nullable=n == "last_login", unique=n == "username") for n in names}
            columns = own | columns
            for name, target in (("groups", "Group"), ("user_permissions", "Permission")):
                if short != "AbstractBaseUser" and not self._code.attribute(card, name):
                    yield Relates(card, name, "many-to-many", f"{_AUTH}.{target}", card)
        if self._option(card, "order_with_respect_to"):
            columns["_order"] = Column("_order", type="OrderWrt")
        keys = self._code.strings(Items(fields["pk"].arguments)) if "pk" in fields else []
        if not (keys or any(column.primary_key for column in columns.values())):
            keys = [*links][:1] or ["id"]
            if not links:
                columns = {"id": Column("id", type=self._auto_field(card))} | columns
                yield HasMember(card, "id")
        keyed = [
            replace(c, primary_key=True) if n in keys or f"{n}_id" in keys else c
            for n, c in columns.items()
        ]
        yield IsTable(card, self._table_name(card), keyed)

    def _auto_field(self, card: Card) -> str | None:
        """None if nothing says, since the default depends on Django's version."""
        packages = self._apps.labelled(self._label(card), card.path)
        package = packages[0] if packages else self._apps.package_of(card)
        if not self._code.module_named(package, card.path) and packages:
            return None
        named = self._apps.option(package, "default_auto_field", card.path)
        named = named or self._code.text(setting(self._code, "DEFAULT_AUTO_FIELD", card.path))
        return None if "${" in named else named.rpartition(".")[2] or None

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
        return [
            name
            for name in dict.fromkeys(bases)
            if not name.startswith(plain) and name not in _CONCRETE
        ]

    def _option(self, card: Card, name: str) -> Value:
        """Without a Meta of its own, a model has that of an abstract one above it."""
        code = self._code
        if name in ("abstract", "proxy"):
            meta = code.file(card.path).classes.get(f"{card.name}.Meta")
            return (
                code.follow(meta.attributes[name].value)
                if meta and name in meta.attributes
                else None
            )
        owners = (
            c for c in code.index.declarers(card, "Meta") if c is card or self._is_abstract(c)
        )
        options = next((code.index.cards.get(f"{owner.id}.Meta") for owner in owners), None)
        found = code.attribute(options, name) if options else None
        return code.follow(found.value) if found else None

    def _is_abstract(self, card: Card) -> bool:
        return self._option(card, "abstract") is True

    def _contributors(self, card: Card) -> list[Card]:
        """Itself, and the abstract models whose fields it copies."""
        ancestors = [each for each in self._code.lineage(card)[1:] if each.id in self.cards]
        taken = {i for each in ancestors if not self._is_abstract(each) for i in each.mro_ids}
        return [card, *[each for each in ancestors if each.id not in taken]]

    def _concrete_parents(self, card: Card) -> list[Card | str]:
        """A proxy stands for the model whose table it has."""
        found: list[Card | str] = []
        for known_as in dict.fromkeys(i for c in self._contributors(card) for i in c.base_ids):
            if (parent := self.cards.get(known_as)) and self._option(parent, "proxy") is True:
                found += self._concrete_parents(parent)
            elif parent and not self._is_abstract(parent) and ".db.models." not in parent.name:
                found.append(parent)
            elif known_as in _CONCRETE:
                found.append(known_as)
        return found

    def _fields(self, card: Card) -> dict[str, Call]:
        values: dict[str, Value] = {}
        contributors = self._contributors(card)
        for owner in reversed(self._code.lineage(card)):
            written = self._code.declaration(owner).attributes.items()
            own = {n: v.value for n, v in written if v.value or not v.annotation}
            if owner in contributors or owner.id not in self.cards:  # Any member hides a field.
                hidden = {*own, *[method.name for method in owner.methods]}
                values = {n: None if n in hidden else v for n, v in values.items()}
            if owner in contributors:
                values |= own
        return {
            self._code.text(call.keywords.get("name")) or name: call
            for name, value in values.items()
            if (call := self._code.origin(value)) and (name == "pk" or self._is_field(call))
        }

    def _is_field(self, call: Call) -> bool:
        return bool(self._kind(call)) or any(n.endswith("Field") for n in self._code.names(call))

    def _kind(self, call: Call) -> RelationKind | None:
        names = self._code.names(call)
        found = (k for word, k in _RELATION_KINDS.items() if any(n.endswith(word) for n in names))
        return next(found, None)

    def _column(self, name: str, call: Call) -> Column | None:
        def says(option: str) -> Value:
            return self._code.follow(self._code.keyword(passed, option))

        kind, passed = self._kind(call), self._code.passed_up(call, "django")
        if kind in ("many-to-many", "one-to-many") or _is_generic(call) or name == "pk":
            return None
        return Column(
            self._code.text(call.keywords.get("db_column")) or (f"{name}_id" if kind else name),
            says("primary_key") is True,
            call.word,
            foreign_key=kind is not None,
            nullable=says("null") is True,
            unique=says("unique") is True or kind == "one-to-one",
        )

    def _field_facts(self, card: Card, name: str, call: Call) -> Iterator[Fact]:
        if "choices" in call.keywords:
            yield HasMember(card, f"get_{name}_display", "method")
        for option in ("null", "primary_key"):
            if not isinstance(self._code.follow(call.keywords.get(option, False)), bool):
                yield CannotKnow(call, f"`{option}` of `{card.short_name}.{name}` is not known")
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
        is_optional = self._code.follow(self._code.keyword(call, "null")) is True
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
            default = "auth.User" if is_project(code, path) else placeholder("AUTH_USER_MODEL")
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
        is_asked = isinstance(value, Call) and value.word == "get_user_model"
        return is_asked or setting_named(self._code, value) == "AUTH_USER_MODEL"

    def _table_name(self, card: Card) -> str:
        named = self._code.text(self._option(card, "db_table"))
        return named or f"{self._label(card)}_{card.short_name.lower()}"

    def _label(self, card: Card) -> str:
        """That of its app."""
        own = self._code.text(self._option(card, "app_label"))
        return own or self._apps.label(self._apps.package_of(card), card.path)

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
