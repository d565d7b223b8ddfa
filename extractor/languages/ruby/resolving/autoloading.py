"""Zeitwerk's namespaces: `app/models/admin/user.rb` declares the module `Admin` by its folder."""

import re
from collections.abc import Iterator

from extractor.languages.ruby.resolving.constants import Constant, Constants
from extractor.languages.ruby.resolving.program import File, Program, camel_case, plain

_BELOW_APP = re.compile(r"app/(?!(?:assets|javascript|views)/)[^/]+/(?:concerns/)?(.+)")


def declare_folders(constants: Constants) -> None:
    """A folder declares nothing where a file of its name does, or Ruby has the constant."""
    program = constants.program
    autoloaded = list(_autoloaded(program))
    with_file = {plain(path) for _, path in autoloaded}
    with_file.update(plain(file.source.import_path) for file in program.files.values())
    for file, path in autoloaded:
        # The file knows whether its folder `api` is `Api` or `API`.
        written = (part for site in file.ledger.sites for part in (site.name or "").split("::"))
        spellings = {plain(part): part for part in written}
        names: list[str] = []
        for folder in path.split("/")[:-1]:
            names.append(spellings.get(plain(folder), camel_case(folder)))
            name, unit = "::".join(names), file.source.unit
            is_declared = plain(name) in with_file or unit in constants.named(name)
            if not is_declared and not constants.standard(name, unit):
                constants.add(Constant(name, unit, "module"))


def _autoloaded(program: Program) -> Iterator[tuple[File, str]]:
    """Each file that Zeitwerk loads, with its path below the loader's root."""
    for file in program.files.values():
        source = file.source
        if below_app := _BELOW_APP.fullmatch(source.import_path):
            yield file, below_app[1]
        elif source.installed and program.loads_library(source.unit, "zeitwerk"):
            yield file, source.import_path
