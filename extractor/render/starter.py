"""What `init` writes and prints."""

import json
from collections.abc import Sequence

from extractor.model.proposals import Proposal
from extractor.render.terminal import one_line

_WIDTH = 100
_HEADER = """\
# `system-model check` fails when the code breaks one of these rules. They pass today.
# Delete any that is not meant to last. The exception "x -> **" leaves aside all that x imports,
# as for a module that is compiled, generated or left out."""

SNIPPETS = """\
Next, run `system-model generate` and commit the result.
Below, put the URL of system-model's repository and a commit of it in place of the capitals.

For GitHub Actions, in .github/workflows/design.yml:

name: design
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install "system-model{extra} @ git+REPOSITORY_URL@COMMIT"
      - run: system-model check --format github

For pre-commit, in .pre-commit-config.yaml:

repos:
  - repo: REPOSITORY_URL
    rev: COMMIT
    hooks:
      - id: system-model-check
        language_version: python3.12 # 3.11 or later"""


def snippets(extras: Sequence[str]) -> str:
    extra = f"[{','.join(extras)}]" if extras else ""
    dependencies = f'\n        additional_dependencies: [".{extra}"]' if extras else ""
    return SNIPPETS.format(extra=extra) + dependencies


def config_text(rules: Sequence[Proposal]) -> str:
    """Switches come first, because a key after a table belongs to that table."""
    blocks = [_HEADER]
    for key, value, comment in sorted(rules, key=lambda rule: isinstance(rule.value, dict)):
        lines = [f"# {one_line(comment)}"] if comment else []
        if isinstance(value, dict):
            lines += [f"[[{key}]]", *(f"{k} = {_toml(v, len(k) + 3)}" for k, v in value.items())]
        else:
            lines.append(f"{key} = {_toml(value, 0)}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def _toml(value: object, column: int, indent: str = "") -> str:
    """JSON's strings, lists and booleans are TOML's too."""
    text = json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if not isinstance(value, list) or column + len(text) < _WIDTH:
        return text
    inner = indent + "    "
    items = "".join(f"{inner}{_toml(item, len(inner), inner)},\n" for item in value)
    return f"[\n{items}{indent}]"
