import json

import pytest

from extractor.model.errors import SystemModelError


def group(name, modules, may_use=()):
    keys = {"name": name, "modules": modules, "may-use": may_use}
    return "[[groups]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def purity(module, target):
    return f'[[purity]]\nname = "pure"\nmodules = ["{module}"]\nmust-not-load = ["{target}"]\n'


APP = group("app", ["shop"], ["domain"])
DOMAIN = group("domain", ["shop.domain"])
SHOP = {
    "shop/__init__.py": "",
    "shop/domain/__init__.py": "",
    "shop/domain/order.py": "class Order: pass",
    "shop/web.py": "from shop.domain.order import Order\nclass View: pass",
}
GUARDED = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import shop.web"
CYCLES = "no-unit-cycles = true"


@pytest.mark.parametrize("groups", [(APP, DOMAIN), (DOMAIN, APP)])
def test_the_most_specific_prefix_wins_whatever_the_order(findings_of, groups):
    assert findings_of("".join(groups), SHOP) == []
    (found,) = findings_of("".join(groups), {"shop/domain/order.py": "\n#\nimport shop.web"})
    assert (found.code, found.path, found.line) == (
        "forbidden-dependency",
        "shop/domain/order.py",
        2,
    )
    assert "depends on shop.web, but `domain` may not use `app`" in found.message


@pytest.mark.parametrize("source", [GUARDED, "def f():\n    pass\n    import shop.web"])
def test_groups_count_imports_that_do_not_load(places_of, source):
    found = places_of(APP + DOMAIN, {**SHOP, "shop/domain/order.py": source})
    assert found == ["shop/domain/order.py:3 forbidden-dependency"]


@pytest.mark.parametrize(
    ("use", "kind"),
    [("class A(View): pass", "inherits"), ("class A:\n  def f(self, v: View): pass", "takes")],
)
def test_a_reexport_does_not_hide_inheritance_or_use(findings_of, use, kind):
    config = APP + group("domain", ["shop.domain"], ["api"]) + group("api", ["shop.api"], ["app"])
    files = {
        "shop/api.py": "from shop.web import View",
        "shop/domain/a.py": f"from shop.api import View\n{use}",
    }
    (found,) = findings_of(config, SHOP | files)
    assert found.detail.endswith(f"shop.domain.a.A {kind} shop.web.View")


def test_a_prefix_ends_at_a_whole_name(places_of):
    assert places_of(APP + DOMAIN, {**SHOP, "shop/domain_tools.py": "import shop.web"}) == []


def test_a_module_in_no_group_fails_and_cannot_be_used(places_of):
    files = {**SHOP, "loose.py": "", "shop/domain/order.py": "import loose"}
    assert places_of(APP + DOMAIN, files) == [
        "loose.py:1 ungrouped-module",
        "shop/domain/order.py:1 forbidden-dependency",
    ]


def test_a_prefix_that_matches_nothing_fails(findings_of):
    config = APP + group("domain", ["shop.domian"])
    (found,) = findings_of(config, SHOP)
    assert (found.code, found.path, found.line) == ("empty-rule", "system-model.toml", 7)
    assert "Did you mean `shop.domain`?" in found.message
    assert findings_of(config + "may-be-empty = true", SHOP) == []


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (APP + group("domain", ["shop"]), "`app` and `domain` tie for the prefix `shop`"),
        (APP + group("domian", ["shop.domain"]), "unknown group `domain`. Did you mean `domian`"),
        (DOMAIN + group("domain", ["shop"]), "two groups are named `domain`"),
    ],
)
def test_groups_that_contradict_each_other_are_refused(findings_of, config, cause):
    with pytest.raises(SystemModelError, match=cause):
        findings_of(config, SHOP)


def test_a_breach_of_purity_prints_the_chain_through_each_parent(findings_of):
    files = {
        "core.py": "import json\nimport lib.text",
        "lib/__init__.py": "from lib import db",
        "lib/db.py": "from sqlalchemy.orm import Session",
        "lib/text.py": "",
    }
    (found,) = findings_of(purity("core", "sqlalchemy"), files)
    assert (found.code, found.path, found.line) == ("impure-import", "core.py", 2)
    assert found.message == "pure: importing core loads sqlalchemy."
    assert found.detail.splitlines() == [
        "core.py:2: core imports lib.text",
        "lib/text.py: lib.text is inside lib, which loads first",
        "lib/__init__.py:1: lib imports lib.db",
        "lib/db.py:1: lib.db imports sqlalchemy.orm",
    ]


def test_a_modules_own_parents_load_with_it(places_of):
    files = {**SHOP, "shop/__init__.py": "import shop.web"}
    found = places_of(purity("shop.domain.order", "shop.web"), files)
    assert found == ["shop/domain/order.py:1 impure-import"]


@pytest.mark.parametrize(
    ("source", "loads"),
    [
        (GUARDED, False),
        ("def f():\n    import shop.web", False),
        ("class A:\n    import shop.web", True),
        ("try:\n    import shop.web\nexcept ImportError:\n    pass", True),
        ("from .. import web", True),
        ("import sys\nif sys.platform == 'win32':\n    import shop.web", True),
    ],
)
def test_only_imports_that_run_at_once_load(findings_of, source, loads):
    files = {**SHOP, "shop/domain/order.py": source}
    found = findings_of(purity("shop.domain", "shop.web"), files)
    assert [finding.code for finding in found] == ["impure-import"] * loads


def test_an_outside_submodule_is_caught_in_a_from_import(places_of):
    found = places_of(purity("a", "django.db"), {"a.py": "import django\nfrom django import db"})
    assert found == ["a.py:2 impure-import"]


def test_a_module_that_the_model_lacks_is_still_part_of_its_package(findings_of):
    files = {**SHOP, "shop/domain/order.py": "import shop._speedups"}
    (found,) = findings_of(APP + DOMAIN, files)
    assert found.detail == "shop/domain/order.py:1: shop.domain.order imports shop._speedups"


def test_purity_is_undecided_past_a_module_that_is_left_out(findings_of):
    config = 'exclude = ["generated.py"]\n' + purity("a", "flask")
    files = {**SHOP, "shop/generated.py": "import flask", "a.py": "import shop.generated"}
    (found,) = findings_of(config, files)
    assert found.code == "undecided"
    assert found.detail == "a.py:1: a imports shop.generated, which is not in the model"
    found = findings_of(config, {"shop/__init__.py": "import flask"})
    assert [finding.code for finding in found] == ["impure-import", "undecided"]


def test_a_folder_without_an_init_file_hides_nothing(places_of):
    files = {**SHOP, "shop/data/deep/x.py": "", "a.py": "import shop.data"}
    assert places_of(purity("a", "flask"), files) == []


def test_the_target_may_load_itself(places_of):
    files = {**SHOP, "shop/domain/more.py": "import shop.domain.order", "shop/web.py": ""}
    assert places_of(purity("shop", "shop.domain"), files) == []


def test_purity_that_exempts_all_that_it_selects_fails(places_of):
    assert places_of(purity("shop.domain", "shop"), SHOP) == ["system-model.toml:3 empty-rule"]


def test_purity_fails_on_names_that_match_nothing(places_of):
    assert places_of(purity("shop.domian", "os"), SHOP) == ["system-model.toml:3 empty-rule"]
    assert places_of(purity("shop", "shop.wbe"), SHOP) == ["system-model.toml:4 unknown-name"]


PLUGINS = {"plugins/a/a.py": "import b", "plugins/b/b.py": "import c", "plugins/c/c.py": ""}


def test_a_cycle_is_reported_in_each_unit_on_it(findings_of):
    assert findings_of(CYCLES, {**PLUGINS, "plugins/d/d.py": "import a"}) == []
    found = findings_of(CYCLES, {"plugins/c/c.py": "import a"})
    assert [finding.path for finding in found] == list(PLUGINS)
    assert found[1].message == "no-unit-cycles: b is part of the cycle b -> c -> a -> b."
    assert found[1].detail.splitlines() == [
        "plugins/b/b.py:1: b imports c",
        "plugins/c/c.py:1: c imports a",
        "plugins/a/a.py:1: a imports b",
    ]


def test_path_selects_findings_but_the_whole_workspace_is_judged(places_of):
    files = {**PLUGINS, "plugins/c/c.py": "import a"}
    assert places_of(CYCLES, files, "plugins/b") == ["plugins/b/b.py:1 unit-cycle"]


def test_one_unit_cannot_pass_the_cycle_rule(places_of):
    assert places_of(CYCLES, SHOP) == ["system-model.toml:1 empty-rule"]


def test_an_unreadable_file_stops_the_units_that_depend_on_it(verdicts_of):
    files = {**PLUGINS, "plugins/b/b.py": "class (:", "plugins/c/c.py": ""}
    for path, errored in [("plugins/a", True), ("plugins/b", True), ("plugins/c", False)]:
        statuses = {verdict.status for verdict in verdicts_of(CYCLES, files, path)}
        assert ("errored" in statuses) == errored
