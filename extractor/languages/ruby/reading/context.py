"""Where the walk stands, and the ledger that it fills."""

from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, Literal

from tree_sitter import Node

from extractor.languages.base import UnreadableError
from extractor.languages.ruby.ledger import FILE, Guard, Loss, Reference, Require, Site
from extractor.languages.ruby.reading.source import comment_above
from extractor.languages.ruby.syntax import line_of, text
from extractor.model.cards import UseKind
from extractor.model.tree import GapKind

MAX_NESTING = 500
Mode = Literal["public", "protected", "private", "module_function"]


@dataclass(slots=True)
class Section:
    """What a bare `private` changes: the mode of the methods that follow it in one body."""

    mode: Mode = "public"


@dataclass(frozen=True, slots=True)
class Context:
    site: Site
    index: int = 0
    depth: int = 0
    section: Section = field(default_factory=Section)
    forced: Mode | None = None
    """Set within the arguments of `private` and the like."""
    singleton: bool = False
    """Within `class << self` or `def self.name`."""
    method: str | None = None
    in_block: bool = False
    """Within code that may not run, or not with this `self`: a block, or a branch of a method."""
    in_closure: bool = False
    """Within a block proper."""
    variables: set[str] = field(default_factory=set)
    """The local ones so far. Any other bare word is a call."""
    guard: Guard | None = None
    hook: str | None = None
    """Within a hook such as `included`, whose class is `hook_receiver` (None: `self`)."""
    hook_receiver: str | None = None
    on_includer: bool = False
    """For a `def self.name` in `included do`, which is entered among the `ClassMethods`."""

    @property
    def in_body(self) -> bool:
        """Whether a statement here runs once, as the class or file is loaded."""
        return self.method is None and not self.in_block

    def but(self, **changes: Any) -> "Context":
        return replace(self, **changes)


Step = tuple[Node, Context]


def within(context: Context, *nodes: Node | None) -> list[Step]:
    return [(node, context) for node in nodes if node is not None]


class Reader:
    def __init__(self, lines: list[str]) -> None:
        self.sites = [Site(form=FILE)]
        self.requires: list[Require] = []
        self.probed: set[str] = set()
        self._lines = lines
        self._documented_row = -1

    def open(self, form: str, name: str | None, node: Node, context: Context) -> Context:
        """Add a site, and give the context of its body."""
        if context.depth >= MAX_NESTING:
            reason = f"nests classes deeper than the limit of {MAX_NESTING}; flatten or exclude it"
            raise UnreadableError(reason, line_of(node))
        site = Site(
            form=form,
            name=name,
            line=line_of(node),
            position=node.start_byte,
            parent=context.index,
            guard=context.guard,
        )
        self.sites.append(site)
        return Context(site, len(self.sites) - 1, context.depth + 1, guard=context.guard)

    def comment(self, node: Node) -> str:
        """The comment above a node. It goes to the first declaration on the line alone."""
        row = node.start_point[0]
        if row == self._documented_row:
            return ""
        self._documented_row = row
        return comment_above(self._lines, row)

    def string(self, node: Node) -> str:
        """The text of a literal. That of a heredoc is on the lines that follow."""
        if node.type != "heredoc_beginning":
            return text(node)
        mark, rows = text(node).strip("<-~'\"`"), range(line_of(node), len(self._lines))
        following = (self._lines[row] for row in rows)
        return "\n".join(takewhile(lambda line: line.strip() != mark, following))


def refer(kind: UseKind, path: str, node: Node, context: Context) -> None:
    context.site.references.append(Reference(kind, path, context.method or "", line_of(node)))


def lose(reason: str, kind: GapKind, node: Node, context: Context) -> None:
    context.site.losses.append(Loss(line_of(node), reason, kind))
