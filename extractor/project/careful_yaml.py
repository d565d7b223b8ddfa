"""Read YAML that users write."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from extractor.model.errors import SystemModelError


def parse_yaml(text: str, path: Path) -> object:
    """`path` is for errors."""
    try:
        return yaml.load(text, _CarefulLoader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        hint = (
            "Quote text that starts with `*` or `!`." if "alias" in cause else "Correct the YAML."
        )
        raise SystemModelError(f"{path}{line}: {cause}. {hint}") from error
    except (yaml.YAMLError, ValueError) as error:  # A date such as 2024-13-01 gives the latter.
        raise SystemModelError(f"{path}: {str(error).splitlines()[0]}. Correct it.") from error


class _CarefulLoader(yaml.SafeLoader):
    """Plain data only. A repeated key would drop a signal, and aliases can grow without bound."""

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        if isinstance(event, yaml.AliasEvent) or event.tag:
            problem = "aliases and tags are not supported"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for key, _ in node.value:
            if key.value in seen:
                problem = f"the key `{key.value}` is repeated"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping
