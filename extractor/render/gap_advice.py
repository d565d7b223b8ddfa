"""What each kind of gap means for a reader, for `coverage` and the explorer."""

from typing import NamedTuple

from extractor.model.tree import GapKind


class Advice(NamedTuple):
    unknown: str
    effect: str
    next_step: str


ADVICE: dict[GapKind, Advice] = {
    "unreadable": Advice(
        "Source that could not be read",
        "Classes may be missing, so `generate` and `check` refuse to run.",
        "Mend the file, or leave it out with `exclude`.",
    ),
    "no-card": Advice(
        "Classes that are made at run time",
        "They have no page, and rules do not see them. That matters if other code relies on them.",
        "Write a class statement, or describe the function that makes them under `factories`.",
    ),
    "ancestry": Advice(
        "Bases that are not known",
        "Inherited members, roles and lists of subclasses may be incomplete.",
        "Name the base directly, or describe the function that makes it under `factories`.",
    ),
    "members": Advice(
        "Members that are not known",
        "The class is there, but may have more members than are listed. Coverage is not lowered.",
        "Declare in the class body those that other code relies on.",
    ),
    "lost-statement": Advice(
        "Statements that could not be parsed",
        "No class is lost, but an import or a call may be.",
        "Mend the syntax, or write the statement another way.",
    ),
    "framework": Advice(
        "Parts of tables and routes that only a run could tell",
        "A column, a relation or a route may be missing or hold a placeholder.",
        "Write the value as a literal or a constant, if you want it documented.",
    ),
    "loader": Advice(
        "Code that is loaded by a computed name",
        "What it loads may seem to have no user. Coverage is not lowered.",
        "Pass the name as a literal or a constant, if you want it counted as a use.",
    ),
    "packaging": Advice(
        "Parts of project files that are not known",
        "Entry points, requirements or module names may be missing.",
        "Declare them as plain values in the project file.",
    ),
}
