"""On generated trees, a converted rule is kept exactly when import-linter or tach says so.

The rules are converted when only some of the modules are there.
"""

import contextlib
import io
import json
import random
import re
import sys

import pytest
from importlinter.cli import lint_imports
from tach import extension as tach

from extractor.analysis.options import ReadOptions
from extractor.commands.modelling import analyse
from extractor.commands.rules import judged
from extractor.model.policy import Policy
from extractor.project.linters import conversions
from extractor.project.validation import validated

PACKAGES = [f"app.{name}" for name in "abcde"]
MODULES = ["app", *PACKAGES, *(f"{package}.{name}" for package in PACKAGES for name in "xy")]
FORMS = [
    "import {0}",
    "from {1} import {2}",
    "from {0} import VALUE",
    "def late():\n    import {0}",
    "if TYPE_CHECKING:\n    import {0}",
    "try:\n    import {0}\nexcept ImportError:\n    pass",
]


def generated_tree(chance):
    sources = dict.fromkeys(MODULES, "from typing import TYPE_CHECKING\nVALUE = 1\n")
    plain = []
    for _ in range(chance.randint(5, 16)):
        source, target = chance.sample(MODULES, 2)
        form = chance.choice(FORMS if "." in target else FORMS[2:])
        sources[source] += form.format(target, *target.rpartition(".")[::2]) + "\n"
        plain += [f"{source} -> {target}"] * ("TYPE" not in form)
    sources[chance.choice(MODULES)] += "import vendor.db\n"
    files = {
        name.replace(".", "/") + (".py" if name.count(".") == 2 else "/__init__.py"): text
        for name, text in sources.items()
    }
    return files, plain


def contracts(chance):
    a, b, c, d, _ = chance.sample(PACKAGES, 5)
    yield "layers", {"layers": [a, b, c]}
    yield "layers", {"layers": [a, f"{b} | {c}", d]}
    yield "layers", {"layers": [f"{a} : {b}", c, "(app.gone)"]}
    yield "layers", {"layers": ["x", "y"], "containers": ["app.*"]}
    yield "layers", {"layers": [a[4:], b[4:]], "containers": ["app"], "exhaustive": ["true"]}
    yield "layers", {"layers": [f"({a})", b, f"({c}) | (app.gone)"]}
    yield "layers", {"layers": ["(y)", "(x)", "(z)"], "containers": ["app.**"]}
    yield "layers", {"layers": ["(x)"], "containers": ["app.*"], "exhaustive": ["true"]}
    yield "independence", {"modules": [a, b]}
    flat = {"as_packages": ["False"]}
    yield "forbidden", {"source_modules": [a, f"{b}.*"], "forbidden_modules": [c, d], **flat}
    yield "protected", {"protected_modules": ["app.*"], "allowed_importers": [a, b], **flat}
    yield "forbidden", {"source_modules": ["app.*"], "forbidden_modules": ["vendor"], **flat}
    yield "independence", {"modules": ["app.*.x"]}
    for sources, banned in [
        ([a, b], [c, f"{d}.x"]),
        ([a], ["vendor"]),
        ([f"{a}.x"], [a]),
        ([a], [f"{a}.y"]),
        (["app.*.y"], ["app.*.x"]),
    ]:
        direct = [str(chance.random() < 0.3)]
        rule = {"source_modules": sources, "forbidden_modules": banned}
        yield "forbidden", rule | {"allow_indirect_imports": direct}
    yield "protected", {"protected_modules": [a], "allowed_importers": [b, c]}
    yield "protected", {"protected_modules": [f"{a}.*"], "allowed_importers": [a, f"{b}.x"]}


def config(chance, imports):
    lines = ["[importlinter]", "root_package = app", "include_external_packages = True"]
    lines.append(f"exclude_type_checking_imports = {chance.random() < 0.5}")
    for number, (kind, options) in enumerate(contracts(chance)):
        if imports and chance.random() < 0.3:
            options["ignored_imports"] = [chance.choice(imports)]
        lines += [f"[importlinter:contract:c{number}]", f"name = c{number}", f"type = {kind}"]
        for key, values in options.items():
            is_flag = values[0].lower() in ("true", "false")
            lines.append(f"{key} = " + ("\n  " * (not is_flag)) + "\n  ".join(values))
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(25))
def test_the_verdicts_are_the_same(tree, monkeypatch, seed):
    chance = random.Random(seed)
    files, imports = generated_tree(chance)
    root = tree({**files, ".importlinter": config(chance, imports)})
    monkeypatch.chdir(root)
    monkeypatch.setattr(sys, "path", [str(root), *sys.path])
    with contextlib.redirect_stdout(io.StringIO()) as said:
        lint_imports(no_cache=True)
    theirs = dict(re.findall(r"^(c\d+) (KEPT|BROKEN)", said.getvalue(), re.MULTILINE))

    analysis = analyse(root, ReadOptions(jobs=1))
    [conversion] = conversions(root, chance.sample(MODULES, 5))
    ours = {}
    for key, rule, _ in conversion.proposals:
        judgement = judged(analysis, validated({key: [rule]}, Policy, "converted"))
        assert not [fault for fault in judgement.faults if fault.blocking]
        ours[rule["name"]] = "BROKEN" if judgement.breaches else "KEPT"
    assert ours == theirs


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("source_modules = app.**", "what `app.**` says of imports within `app.a` in `c`"),
        ("source_modules = app.**.x\nas_packages = False", "`as_packages` for `app.**.x` in `c`"),
    ],
)
def test_what_is_not_converted_exactly_is_named(tree, options, named):
    head = "[importlinter]\nroot_package = app\n[importlinter:contract:c]\ntype = forbidden"
    root = tree({".importlinter": f"{head}\nforbidden_modules = app.a\n{options}"})
    [conversion] = conversions(root, MODULES)
    assert conversion.not_converted == [named]


def tach_config(chance):
    a, b, c, d, e = chance.sample(PACKAGES, 5)
    globs = chance.sample(["app.*", f"{a}.*", f"{b}.**", "app.*.x", "app.**.y"], 2)
    paths = [*globs, *chance.sample(["app", a, c, d, e, f"{a}.x", f"{c}.y"], 5)]
    named = [*MODULES, "app.*", f"{c}.**", f"{b}.**", "**.x", "app.*.y", f"app.{{{a[4]},{d[4]}}}"]
    closed = json.dumps(chance.random() < 0.5)
    lines = [f'layers = ["high", {{ name = "middle", closed = {closed} }}, "low"]']
    for key in ("ignore_type_checking_imports", "layers_explicit_depends_on"):
        lines.append(f"{key} = {json.dumps(chance.random() < 0.5)}")
    for path in paths:
        options = {
            "depends_on": (0.7, chance.sample(named, 4)),
            "cannot_depend_on": (0.4, chance.sample(named, 3)),
            "layer": (0.5, chance.choice(["high", "middle", "low"])),
            "utility": (0.15, True),
            "unchecked": (0.15, True),
            "visibility": (0.2, ["*"]),
        }
        lines += ["[[modules]]", f'path = "{path}"']
        lines += [f"{k} = {json.dumps(v)}" for k, (p, v) in options.items() if chance.random() < p]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(30))
def test_tach_objects_to_the_same_imports(tree, seed):
    chance = random.Random(seed)
    files = {}
    for name in MODULES:
        path = name.replace(".", "/") + (".py" if name.count(".") == 2 else "/__init__.py")
        forms = ("import {}\n", "if TYPE_CHECKING: import {}\n")
        imports = [chance.choice(forms).format(each) for each in chance.sample(MODULES, 8)]
        files[path] = "from typing import TYPE_CHECKING\n" + "".join(imports)
    root = tree({**files, "tach.toml": tach_config(chance)})
    found = tach.check(root, tach.parse_project_config(root / "tach.toml")[0], True, False)
    theirs = {(each.pyfile_path(), each.pyline_number()) for each in found if each.is_error()}

    [conversion] = conversions(root, chance.sample(MODULES, 5))
    rules = [rule for _, rule, _ in conversion.proposals]
    judgement = judged(
        analyse(root, ReadOptions(jobs=1)), validated({"forbidden": rules}, Policy, "converted")
    )
    assert not [fault for fault in judgement.faults if fault.blocking]
    assert {(each.finding.path, each.finding.line) for each in judgement.breaches} == theirs
