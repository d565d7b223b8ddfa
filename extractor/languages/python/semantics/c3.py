"""The C3 linearisation."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def merge(lines: Sequence[Sequence[T]]) -> tuple[Sequence[T], bool]:
    """The ancestors of a class whose bases have these MROs, and whether an order exists.

    Where none does, the rest follow depth first, so that no ancestor is lost.
    """
    if len(lines) == 1:
        return lines[0], True
    stacks = [list(reversed(line)) for line in (*lines, [line[0] for line in lines]) if line]
    in_tails = Counter(item for stack in stacks for item in stack[:-1])
    merged: list[T] = []
    while stacks:
        head = next((stack[-1] for stack in stacks if not in_tails[stack[-1]]), None)
        if head is None:
            backwards = dict.fromkeys(item for line in reversed(lines) for item in reversed(line))
            return [*dict.fromkeys([*merged, *reversed(backwards)])], False
        merged.append(head)
        for stack in stacks:
            if stack[-1] is head:
                stack.pop()
                if stack:
                    in_tails[stack[-1]] -= 1
        stacks = [stack for stack in stacks if stack]
    return merged, True
