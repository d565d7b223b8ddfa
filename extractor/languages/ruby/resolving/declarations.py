"""The statements of files and classes, with their constants resolved, for frameworks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from extractor.languages.ruby.resolving.constants import Constant
from extractor.languages.ruby.resolving.program import File, Place
from extractor.model.declarations import (
    Call,
    ClassDeclaration,
    Declarations,
    Items,
    Member,
    Name,
    PackedDeclarations,
    Value,
)


def declarations_of(
    files: Iterable[File],
    homes: Mapping[Constant, Place],
    look_up: Callable[[str, Place], Constant],
) -> list[PackedDeclarations]:
    """A class that is reopened has all its statements in the file of its card."""
    words: defaultdict[str, set[str]] = defaultdict(set)

    def resolved(value: Value, place: Place) -> Value:
        match value:
            case Name() if value.name[:1].isupper() or value.name[:1] == ":":
                found = look_up(value.name, place)
                return Name(found.name, found.id, homes[found].path if found in homes else None)
            case Member():
                return Member(resolved(value.owner, place), value.name)
            case Items():
                return Items(tuple([resolved(each, place) for each in value.items]))
            case Call():
                return placed(value, place)
        return value

    def placed(call: Call, place: Place) -> Call:
        words[place.path].add(call.word)
        return replace(
            call,
            callee=resolved(call.callee, place) if call.receiver else call.callee,
            arguments=tuple([resolved(each, place) for each in call.arguments]),
            keywords={key: resolved(each, place) for key, each in call.keywords.items()},
            path=place.path,
            block=tuple([placed(each, place) for each in call.block]),
        )

    def calls(places: Iterable[Place]) -> list[Call]:
        return [placed(call, place) for place in places for call in place.site.statements]

    found = {file.source.path: Declarations({}, {}, {}, calls(file.places[:1])) for file in files}
    for constant, home in homes.items():
        if statements := calls(constant.places):
            found[home.path].classes[constant.name] = ClassDeclaration(calls=tuple(statements))
    return [PackedDeclarations.of(path, words[path], each) for path, each in found.items()]
