"""The one definition of "public".

1. A name is private if it begins with an underscore, unless it is special, as `__init__` is, or if
   its language lets it be declared private.
2. A path, such as `shop.pay.Card`, is public if none of its names is private.
3. A module is public if its path is, and it is there to be imported: a `__main__` is not, and nor
   is an example or a loose script that nothing installs.
4. A public module offers what it defines and what it re-exports. A class offers what it nests.
5. A class, function or constant is public if its own unit offers it by a public path.

So `shop._pay.Card` is public once `shop/__init__.py` imports it: its public name is `shop.Card`.
"""

import re
from collections.abc import Iterator
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from extractor.graph.grouping import grouped
from extractor.graph.index import Defined
from extractor.graph.members import Member
from extractor.model.cards import Card, Field
from extractor.model.definitions import Constant, Function
from extractor.model.signatures import visibility
from extractor.model.tree import Model, Module

D = TypeVar("D", Card, Function, Constant)

_WITH_UNDERSCORE = re.compile(r"_(?<![^.:/]_)[^.:/]*")


def is_private(path: str) -> bool:
    """By rules 1 and 2, for a name or a path."""
    return "_" in path and "private" in map(visibility, _WITH_UNDERSCORE.findall(path))


def is_public_member(member: Member) -> bool:
    return (
        not is_private(member.name) if isinstance(member, Field) else member.visibility == "public"
    )


def is_public_module(module: Module) -> bool:
    return not (is_private(module.name) or module.loose or module.name.endswith(".__main__"))


def is_public(defined: Defined) -> bool:
    return defined.public_name in defined.public_names


def with_public_names(model: Model) -> Model:
    """Fill in `public_name` and `public_names`."""
    paths = _Paths(model)
    return replace(
        model,
        cards=tuple(map(paths.added_to, model.cards)),
        functions=tuple(map(paths.added_to, model.functions)),
        constants=tuple(map(paths.added_to, model.constants)),
    )


class _Path(Struct):
    text: str
    module: Module
    is_public: bool


class _Paths:
    def __init__(self, model: Model) -> None:
        self._cards = {card.id: card for card in model.cards}
        self._modules = {module.path: module for module in model.modules}
        self._public = {module.path for module in model.modules if is_public_module(module)}
        self._reexports = grouped(
            (module.exports[name], (module, name))
            for module in model.modules
            for name in module.reexports
        )

    def added_to(self, defined: D) -> D:
        paths = list(self._paths(defined))
        if len(paths) == 1:
            name = defined.name
            return replace(defined, public_name=name, public_names=(name,) * paths[0].is_public)
        own = [path for path in paths if path.module.unit == defined.unit]
        best = min(own, key=lambda path: _rank(path, defined))
        public = sorted({path.text for path in paths if path.is_public})
        return replace(defined, public_name=best.text, public_names=tuple(public))

    def _paths(self, defined: Defined) -> Iterator[_Path]:
        """Its own name comes first."""
        is_named = not ("<" in defined.name or "@" in defined.name or is_private(defined.name))
        is_offered = defined.visibility == "public" and defined.path in self._public
        yield _Path(defined.name, self._modules[defined.path], is_named and is_offered)
        for module, name in self._reexports.get(defined.id, ()):
            is_offered = module.path in self._public and not is_private(name)
            yield _Path(f"{module.name}.{name}", module, is_offered)
        if outer := self._cards.get(defined.id.rpartition(".")[0]):
            is_offered = defined.visibility == "public" and "@" not in defined.short_name
            for path in self._paths(outer):
                text = f"{path.text}.{defined.short_name}"
                yield _Path(text, path.module, path.is_public and is_offered)


def _rank(path: _Path, defined: Defined) -> tuple[object, ...]:
    """Best is the shortest public path through a package around it, then any public one."""
    is_around = f"{defined.module}.".startswith(f"{path.module.name}.")
    is_home = is_around or is_private(defined.module)
    is_renamed = not path.text.endswith(f".{defined.short_name}")
    length = path.text.count("."), is_renamed, path.text != defined.name, len(path.text)
    is_in_vain = not path.is_public and path.text != defined.name
    return not path.is_public, is_in_vain, not is_home, length, path.text
