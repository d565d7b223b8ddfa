"""Django's apps: which one a module belongs to, and its AppConfig."""

from functools import cached_property

from extractor.frameworks import Code
from extractor.frameworks.builtin.django_settings import setting
from extractor.graph.grouping import grouped
from extractor.model.cards import Card
from extractor.model.declarations import Call, Instance, Name, Value


class Apps:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._by_label: dict[str, dict[str, list[str]]] = {}
        self._listed: dict[str, dict[str, Card | None]] = {}

    def package_of(self, card: Card) -> str:
        """The innermost installed app around it. Short of that, an AppConfig or `models` tells."""
        parts = card.module.split(".")
        around = [".".join(parts[:end]) for end in range(len(parts), 0, -1)]
        installed = self._installed(card.path)
        usual = ".".join(parts[: parts.index("models", 1)]) if "models" in parts[1:] else ""
        # An app needs no AppConfig, but has migrations if it has tables.
        has_migrations = f"{usual}.migrations" in self._code.index.modules_by_name
        likely = [e for e in around if e in self._configs or (e == usual and has_migrations)]
        return next(iter([e for e in around if e in installed] or likely), usual or card.package)

    def option(self, package: str, name: str, near: str) -> str:
        """An attribute of its AppConfig, or ""."""
        config = self._config(package, near)
        found = config and self._code.attribute(config, name)
        return self._code.text(found.value) if found else ""

    def label(self, package: str, near: str) -> str:
        return self.option(package, "label", near) or package.rpartition(".")[2]

    def labelled(self, label: str, near: str) -> list[str]:
        """The packages with this label. An installed one takes the place of its namesakes."""
        if (unit := self._code.modules[near].unit) not in self._by_label:
            known, installed = (
                grouped((self.label(each, near), each) for each in packages)
                for packages in (self._configs, self._installed(near))
            )
            self._by_label[unit] = known | installed
        return self._by_label[unit].get(label, [])

    def config_given_by(self, call: Call) -> Value:
        """For `apps.get_app_config("label")`."""
        found = self.labelled(self._code.text(call.argument(0)), call.path)
        card = self._config(found[0], call.path) if len(found) == 1 else None
        return Instance(Name(card.name, card.id, card.path)) if card else call

    def _config(self, package: str, near: str) -> Card | None:
        return self._installed(near).get(package) or self._default_config(package)

    def _default_config(self, package: str) -> Card | None:
        """The only one in its `apps` module, or the one that says that it is the default."""
        found = self._configs.get(package, [])
        says = [(card, self._code.attribute(card, "default")) for card in found]
        chosen = [card for card, default in says if default and default.value is True]
        left = [card for card, default in says if not (default and default.value is False)]
        # Where the settings are not at hand, the one that extends the others is the likely one.
        return max(chosen or left, key=lambda card: len(card.mro), default=None)

    def _installed(self, near: str) -> dict[str, Card | None]:
        """Each package that the settings list, with the AppConfig if they name one."""
        code, unit = self._code, self._code.modules[near].unit
        if unit not in self._listed:
            found = self._listed[unit] = {}
            for name in code.strings(setting(code, "INSTALLED_APPS", near)):
                config = code.index.cards_by_name.get(name)
                package = config and code.attribute(config, "name")
                found[code.text(package.value) if package else name] = config
        return self._listed[unit]

    @cached_property
    def _configs(self) -> dict[str, list[Card]]:
        code = self._code
        named = [(code.attribute(c, "name"), c) for c in code.classes("django.apps.AppConfig")]
        return grouped((code.text(name.value), config) for name, config in named if name)
