"""Random programs, and the table of standard classes, against a Ruby on the PATH."""

import json
import random
import shutil
import subprocess

import pytest

from extractor.languages.ruby.resolving.standard import standard_ancestors

CORE = ["String", "Hash", "KeyError", "Errno::ENOENT", "Struct", "Comparable", "IO", "Integer"]


@pytest.fixture
def ancestors_in_ruby(missing):
    program = shutil.which("ruby") or missing("no ruby on the PATH")

    def ask(source, names):
        report = (
            f"p {json.dumps(names)}.map {{ Object.const_get(_1).ancestors.filter_map(&:name) }}"
        )
        command = [program, "--disable-gems"]
        run = subprocess.run(command, input=f"{source}\n{report}", capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return dict(zip(names, json.loads(run.stdout), strict=True))

    return ask


def random_program(chance, namespace):
    """Few short names in nested scopes, so that many shadow each other."""
    lines, modules, classes = [f"module {namespace}"], [], ["Object", "KeyError"]
    for scope in ("", "Inner", "Other"):
        lines += [f"module {scope}"] if scope else []
        here = f"{scope}::" if scope else ""
        for number in chance.sample(range(5), 4):
            for keyword, made in (("module", modules), ("class", classes)):
                name = f"{keyword[0].upper()}{number}"
                usable = [m for m in modules if m != name]
                # Ruby may list a module that prepends twice: see the limits in docs/ruby.md.
                ways = ["include"] if keyword == "module" else ["include", "prepend"]
                mixins = [
                    f"{chance.choice(ways)} "
                    + ", ".join(chance.sample(usable, chance.randint(1, min(2, len(usable)))))
                    for _ in range(chance.randint(0, 3) if usable else 0)
                ]
                body, base = "; ".join(mixins), chance.choice(classes)
                if keyword == "module":
                    lines.append(f"module {name}; {body}; end")
                elif chance.random() < 0.5:
                    lines.append(f"class {name} < {base}; {body}; end")
                else:
                    lines.append(f"{name} = Class.new({base}) do {body} end")
                made += [f"{here}{name}", f"::{namespace}::{here}{name}"]
        lines += ["end"] if scope else []
    return "\n".join([*lines, "end"])


def test_random_hierarchies_have_rubys_ancestors(cards, ancestors_in_ruby):
    source = "\n".join(random_program(random.Random(seed), f"P{seed}") for seed in range(40))
    modelled = {name: list(card.mro) for name, card in cards(source).items()}
    assert len(modelled) == 40 * 27
    assert modelled == ancestors_in_ruby(source, list(modelled))


def test_the_table_has_rubys_ancestors(ancestors_in_ruby):
    assert {name: standard_ancestors(name) for name in CORE} == ancestors_in_ruby("", CORE)
