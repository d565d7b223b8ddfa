"""The function bodies of one file: which the interpreter may run, and what they mention."""

from collections.abc import Collection, Iterable
from functools import cached_property

from msgspec import msgpack

from extractor.languages.python.ledger import (
    Body,
    Call,
    Const,
    Expr,
    Function,
    Import,
    Ledger,
    Step,
    flattened,
    functions_in,
)

# A longer function that only passes on another's class is not followed. Its call is then a gap.
MAX_FOLLOWED_LINES = 15

_IMPORTERS = ("import_module", "__import__", "import_string", "resolve_name", "locate")
_DECODER = msgpack.Decoder(tuple[Step, ...])


def steps_of(body: Body) -> tuple[Step, ...]:
    return _DECODER.decode(body.steps)


def topic_of(place: str, name: str) -> str:
    """What an answer can depend on: the body of a function in a file, or a word in some folder."""
    return f"{place} {name}"


def given_name(decorator: Expr) -> str | None:
    """The name under which a decorator registers a function, as in `@fixture(name="cart")`."""
    for keyword in decorator.keywords if type(decorator) is Call else ():
        if keyword.name in ("name", "specname") and type(keyword.value) is Const:
            return str(keyword.value.value)
    return None


class Bodies:
    """The bodies of one file. `maker_words` are the last words of what matchers know to call."""

    def __init__(self, ledger: Ledger, maker_words: Collection[str]) -> None:
        self._ledger, self._known_words = ledger, maker_words
        self._declares: dict[int, bool] = {}
        self._steps: dict[int, tuple[Step, ...] | None] = {}

    def of(self, function: Function) -> Body:
        return self._ledger.bodies[function.body]

    def has_inner_function(self, function: Function) -> bool:
        """Their bodies come just before its own. For an inner function, it may err to yes."""
        return function.body > 0 and self._ledger.bodies[function.body - 1].is_nested

    def names_around(self, function: Function) -> list[str]:
        """The local names of the functions that it is in, and maybe of others in those."""
        bodies, at = self._ledger.bodies, function.body
        names: list[str] = []
        while bodies[at].is_nested:
            names += bodies[at := at + 1].local_names
        return names

    def declares(self, position: int) -> bool:
        """Whether it has a class statement, or a call that looks as if it makes a class."""
        if position not in self._declares:
            body = self._ledger.bodies[position]
            self._declares[position] = body.has_class or self.names_a_maker(body.callees)
        return self._declares[position]

    def names_a_maker(self, callees: Iterable[str]) -> bool:
        words = self._maker_words
        for name in callees:
            if (word := name.rpartition(".")[2]) in words and (word != "type" or word == name):
                return True
        return False

    def may_be_followed(self, position: int) -> bool:
        body = self._ledger.bodies[position]
        is_short = not body.takes_instance and body.size <= MAX_FOLLOWED_LINES
        has_result = body.returns_an_object or body.binds_globals
        return (is_short and has_result) or self.declares(position)

    def steps_to_follow(self, function: Function) -> tuple[Step, ...] | None:
        """A function within another is reached only by following that one."""
        if function.body not in self._steps:
            body = self.of(function)
            is_followed = (
                body.is_nested
                or function.name == "__getattr__"
                or self.may_be_followed(function.body)
            )
            self._steps[function.body] = steps_of(body) if is_followed else None
        return self._steps[function.body]

    @cached_property
    def words(self) -> set[str]:
        """The last words of all that the file calls or passes on."""
        return set(self._ledger.words).union(*[body.words for body in self._ledger.bodies])

    def may_return_a_tuple(self, function: Function) -> bool:
        """Whether it writes one out, or calls a function of the file that does."""
        body = self.of(function)
        return body.returns_a_tuple or not self._giving_tuples.isdisjoint(body.words)

    @cached_property
    def _giving_tuples(self) -> set[str]:
        return {each.name for each in self.functions if self.of(each).returns_a_tuple}

    @cached_property
    def importers(self) -> set[str]:
        """The functions that import by a computed name, or call one of the file that does."""
        found: set[str] = set()
        last = self.words.intersection(_IMPORTERS)
        while last:
            last = {f.name for f in self.functions if not last.isdisjoint(self.of(f).words)} - found
            found |= last
        return found

    @cached_property
    def installers(self) -> set[str]:
        """The functions that make a `__getattr__`, and reach into the globals of their caller."""
        return {
            each.name
            for each in self.functions
            if "__getattr__" in (body := self.of(each)).local_names
            and b"f_globals" in bytes(body.steps)
        }

    def may_be_a_loader(self, node: object) -> bool:
        """One with a function in it makes a decorator, which may be told its own class's name."""
        if type(node) is not Function or node.name not in self.importers:
            return False
        return not (self.of(node).is_nested or self.has_inner_function(node))

    @cached_property
    def functions(self) -> list[Function]:
        return functions_in(self._ledger.body)

    @cached_property
    def _maker_words(self) -> set[str]:
        imports = [step for step in flattened(self._ledger.body) if type(step) is Import]
        imports += [step for body in self._ledger.bodies for step in body.imports]
        aliases = [step.alias for step in imports if step.alias and step.name in self._known_words]
        return {*self._known_words, *aliases}
