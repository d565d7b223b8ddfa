"""The records of plain constants, and of methods at the top level of a file."""

from collections.abc import Iterator, Mapping

from extractor.languages.ruby.prose import summary
from extractor.languages.ruby.resolving.constants import Constants
from extractor.languages.ruby.resolving.layout import Layout
from extractor.languages.ruby.resolving.members import constant_visibility, methods_of
from extractor.model import definitions
from extractor.model.cards import card_id


def plain_constants(
    constants: Constants, layout: Layout, file_names: Mapping[str, str]
) -> Iterator[definitions.Constant]:
    for constant in constants.all():
        if constant.is_value:
            place = constant.assignments[0]
            owner = constants.named(constant.owner_name).get(constant.unit)
            said = constant_visibility(p.site for p in owner.places) if owner else {}
            visibility = said.get(constant.short_name, "public")
            yield definitions.Constant(
                name=constant.name,
                id=constant.id,
                unit=constant.unit,
                language=place.file.source.language,
                path=place.path,
                line=place.site.line,
                module=file_names[place.path],
                package=layout.package(constant.unit, constant.name),
                short_name=constant.short_name,
                public_name=constant.name,
                visibility=visibility,
                summary=summary(place.site.doc),
                guard=place.site.guard.text if place.site.guard else None,
                value=place.site.value,
            )


def top_level_methods(
    constants: Constants, layout: Layout, file_names: Mapping[str, str]
) -> dict[str, definitions.Function]:
    """By id. They are global, so of two with one name in a unit the last file has it."""
    found = {}
    for path, file in constants.program.files.items():
        unit = file.source.unit
        for (name, _), method in methods_of(file.ledger.sites[:1]).items():
            found[card_id(unit, name)] = definitions.Function(
                name=name,
                id=card_id(unit, name),
                unit=unit,
                language=file.source.language,
                path=path,
                line=method.line,
                module=file_names[path],
                package=layout.package(unit, file_names[path]),
                short_name=name,
                public_name=name,
                summary=method.summary,
                signature=method.signature,
                parameters=method.parameters,
            )
    return found
