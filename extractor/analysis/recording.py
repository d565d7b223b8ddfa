"""Cache a text together with what was read to make it, as that is read.

    recorder.recall("summary", lambda site: site.graph.cards["shop.Cart"].summary)

The function is handed a stand-in for `site`, which notes three questions: `.graph`, `.cards` and
`["shop.Cart"]`. The last answer is data, and counts whole. The next run asks the same questions of
its own `site`. If all answers are the same, the function would do the same again, and is not run.

So nobody lists what the function reads. It must reach all that changes through its argument or have
it in its name, and must change nothing.
"""

import dataclasses
import operator
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

from msgspec import Struct, msgpack

from extractor.analysis.cache import Cache

Subject = TypeVar("Subject")

_Question: TypeAlias = bytes
"""An operation and its arguments, as msgpack. A record among them stands as its digest."""


def _public_attribute(value: object, name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(value, name)


_OPERATIONS: dict[str, Callable[..., object]] = {
    "attribute": _public_attribute,
    "call": operator.call,
    "item": operator.getitem,
    "contains": operator.contains,
    "iterate": iter,
    "reverse": reversed,
    "length": len,
    "truth": bool,
}


class _Answer(Struct, eq=False):
    value: Any
    digest: bytes = b""
    """Empty if the value is no data, such as a method or a table. It then gets a stand-in."""
    is_iterator: bool = False
    further: "dict[_Question, _Answer]" = {}


class _Entry(Struct, array_like=True):
    questions: list[tuple[int, _Question]]
    """Each with the number of the answer that it was asked of. The subject is 0."""
    digest: bytes
    text: str


class Recorder(Generic[Subject]):
    """Each question is put to the subject once, however many functions ask it."""

    def __init__(self, cache: Cache, subject: Subject) -> None:
        self._cache, self._subject = cache, _Answer(subject)
        self._digests: dict[int, bytes] = {}
        self._records: dict[bytes, object] = {}

    def recall(self, name: object, make: Callable[[Subject], str]) -> str:
        if not self._cache.is_on:
            return make(self._subject.value)
        if stored := self._cache.get(key := self._cache.key("recording", name)):
            entry = msgpack.decode(stored, type=_Entry)
            if self._replayed(entry.questions) == entry.digest:
                return entry.text
        recording = _Recording(self)
        stand_in: Any = _StandIn(recording, self._subject)
        try:
            text = make(stand_in)
        except Exception:  # Its own error comes again. Else it did what no stand-in can.
            return make(self._subject.value)
        if recording.is_complete:
            entry = _Entry(recording.questions, _digest_of(list(recording.numbers)), text)
            self._cache.put(key, msgpack.encode(entry))
        return text

    def _replayed(self, questions: list[tuple[int, _Question]]) -> bytes | None:
        answers = [self._subject]
        try:
            for number, question in questions:
                answers.append(self.ask(answers[number], question))
        except Exception:  # After another answer, the later questions may make no sense.
            return None
        return _digest_of(answers[1:])

    def ask(self, of: _Answer, question: _Question) -> _Answer:
        if question not in of.further:
            operation, *arguments = msgpack.decode(question)
            value = _OPERATIONS[operation](of.value, *map(self._argument, arguments))
            if is_iterator := isinstance(value, Iterator):
                value = list(value)
            try:
                digest = sha256(msgpack.encode(self.plain(value))).digest()
            except (TypeError, ValueError, OverflowError):
                digest = b""
            of.further[question] = _Answer(value, digest, is_iterator)
        return of.further[question]

    def _argument(self, plain: Any) -> object:
        if isinstance(plain, list):
            return tuple(map(self._argument, plain))
        return self._records[plain] if isinstance(plain, bytes) else plain

    def plain(self, value: Any) -> Any:
        """With a digest in the place of each record. Raises TypeError if it is no data."""
        if value is None or isinstance(value, (str, int, float, bytes)):
            return value
        if isinstance(value, Struct):
            if id(value) not in self._digests:
                digest = sha256(type(value).__name__.encode() + msgpack.encode(value)).digest()
                if self._records.setdefault(digest, value) is not value:
                    return digest  # Nothing keeps this one alive, so its id may come again.
                self._digests[id(value)] = digest
            return self._digests[id(value)]
        if isinstance(value, list | tuple):
            return [self.plain(each) for each in value]
        if isinstance(value, set | frozenset):
            return sorted([msgpack.encode(self.plain(each)) for each in value])
        return [self.plain(getattr(value, field.name)) for field in dataclasses.fields(value)]


class _Recording:
    """The questions of one function."""

    def __init__(self, recorder: Recorder[Any]) -> None:
        self._recorder = recorder
        self.questions: list[tuple[int, _Question]] = []
        self.numbers: dict[_Answer, int] = {}
        self.is_complete = True

    def ask(self, of: _Answer, operation: str, /, *arguments: object, **keywords: object) -> Any:
        if keywords or not _can_be_stored(arguments):
            self.is_complete = False  # The next run could not ask this again.
            return _OPERATIONS[operation](of.value, *arguments, **keywords)
        question = msgpack.encode((operation, *map(self._recorder.plain, arguments)))
        try:
            answer = self._recorder.ask(of, question)
        except Exception:  # The function may go on, and then depends on the error.
            self.is_complete = False
            raise
        if answer not in self.numbers:
            self.questions.append((self.numbers.get(of, 0), question))
            self.numbers[answer] = len(self.questions)
        if answer.is_iterator:
            self.is_complete &= bool(answer.digest)
            return iter(answer.value)
        return answer.value if answer.digest else _StandIn(self, answer)


class _StandIn:
    def __init__(self, recording: _Recording, answer: _Answer) -> None:
        self._ask = partial(recording.ask, answer)

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = self._ask("attribute", name)
        return value

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return self._ask("call", *arguments, **keywords)

    def __getitem__(self, key: object) -> Any:
        return self._ask("item", key)

    def __contains__(self, key: object) -> Any:
        return self._ask("contains", key)

    def __iter__(self) -> Any:
        return self._ask("iterate")

    def __reversed__(self) -> Any:
        return self._ask("reverse")

    def __len__(self) -> Any:
        return self._ask("length")

    def __bool__(self) -> Any:
        return self._ask("truth")

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("this would tell of the stand-in, and not of what it stands for")

    __eq__ = __hash__ = __repr__ = _refuse


def _can_be_stored(argument: object) -> bool:
    if type(argument) is tuple:
        return all(map(_can_be_stored, argument))
    return argument is None or isinstance(argument, (str, int, Struct))


def _digest_of(answers: list[_Answer]) -> bytes:
    return sha256(b" ".join([answer.digest for answer in answers])).digest()
