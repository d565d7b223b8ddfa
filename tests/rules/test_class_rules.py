import pytest

from extractor.model.errors import SystemModelError


def rule(*lines):
    return "\n".join(["[[rules]]", 'name = "r"', 'reason = "Because."', *lines, ""])


BASE_ERROR = rule("select = { error = true }", "require = { is-a = 'shop.ShopError' }")
ERRORS = "class ShopError(Exception): pass\nclass Refused(ShopError): pass\n"


def test_every_error_descends_from_the_base_error(findings_of):
    assert findings_of(BASE_ERROR, {"shop.py": ERRORS}) == []
    (found,) = findings_of(BASE_ERROR, {"shop.py": ERRORS + "Stray = type('S', (KeyError,), {})"})
    assert (found.code, found.path, found.line) == ("broken-rule", "shop.py", 3)
    assert found.message == "r: shop.Stray does not descend from shop.ShopError. Because."


def test_one_rule_gives_each_plugin_its_own_base_error(places_of):
    config = rule(
        "select = { error = true }",
        "require = { is-a = { name = 'PluginError', same-unit = true } }",
    )
    files = {
        "plugins/a/a.py": "class PluginError(Exception): pass\nclass Own(PluginError): pass",
        "plugins/b/b.py": "import a\nclass Borrowed(a.PluginError): pass",
    }
    assert places_of(config, files) == ["plugins/b/b.py:2 broken-rule"]


def test_value_objects_are_frozen(places_of):
    config = rule("select = { value = true }", "require = { flag = 'frozen' }")
    source = """
        import dataclasses, typing
        class Pair(typing.NamedTuple): x: int
        Point = dataclasses.make_dataclass("Point", ["x"], frozen=True)
        Cart = dataclasses.make_dataclass("Cart", ["x"])
        """
    assert places_of(config, {"a.py": source}) == ["a.py:4 broken-rule"]


def test_a_finding_names_just_the_requirements_that_are_not_met(findings_of):
    config = rule(
        "select = { ancestor = 'a.Command' }", "require = { method = 'run', documented = true }"
    )
    source = """
        class Command:
            def run(self): raise NotImplementedError
        class Idle(Command):
            "Does nothing."
        class Lazy(Command): pass
        class Pay(Command):
            "Pays."
            def run(self): pass
        """
    assert [found.message for found in findings_of(config, {"a.py": source})] == [
        "r: a.Idle has no method run. Because.",
        "r: a.Lazy has no docstring and has no method run. Because.",
    ]


def test_nothing_outside_a_plugin_subclasses_its_private_classes(places_of):
    config = rule("forbid = { base = { visibility = 'private', same-unit = false } }")
    files = {
        "plugins/a/a.py": "class _Inner: pass\nclass Open(_Inner): pass",
        "plugins/b/b.py": "import a\nclass Fine(a.Open, dict): pass\nclass Bad(a._Inner): pass",
    }
    assert places_of(config, files) == ["plugins/b/b.py:3 broken-rule"]


def test_a_module_rule_points_at_the_forbidden_import(places_of):
    config = rule(
        "applies-to = 'module'",
        "select = { not = { module = 'graph' } }",
        "forbid = { imports = 'networkx' }",
    )
    files = {"graph.py": "import networkx", "a.py": "import graph\ndef f():\n import networkx.x"}
    assert places_of(config, files) == ["a.py:3 broken-rule"]


def test_a_rule_that_selects_nothing_fails_unless_it_may_be_empty(places_of):
    config = "\n" + rule("select = { kind = 'enum' }", "require = { documented = true }")
    assert places_of(config, {"a.py": "class A: pass"}) == ["system-model.toml:2 empty-rule"]
    assert places_of(config + "may-be-empty = true", {}) == []


@pytest.mark.parametrize(
    ("signal", "message"),
    [
        (
            "ancestor = 'shop.ShopEror'",
            "matches no class or module. Did you mean `shop.ShopError`?",
        ),
        ("base = { name = 'shop.Gone' }", "`shop.Gone` matches no class"),
        ("decorator = 'shop.gone'", "`shop.gone` matches no decorator"),
        ("role = 'eror'", "matches no role. Did you mean `error`?"),
        ("unit = 'nowhere'", "`nowhere` matches no unit"),
        ("module = 'shops'", "matches no module. Did you mean `shop`?"),
        ("path = 'src/'", "`src/` matches no file"),
        ("language = 'pyhton'", "matches no language. Did you mean `python`?"),
    ],
)
def test_a_misspelt_name_cannot_make_a_ban_pass(findings_of, signal, message):
    (found,) = findings_of(rule(f"forbid = {{ {signal} }}"), {"shop.py": ERRORS})
    assert (found.code, found.line) == ("unknown-name", 4)
    assert message in found.message


@pytest.mark.parametrize("name", ["shop.Cart", "shop.api.Cart", "shop._cart.Cart"])
def test_a_class_is_known_by_each_of_its_paths(findings_of, name):
    export = "from shop._cart import Cart\n__all__ = ['Cart']"
    files = {"shop/__init__.py": export, "shop/api.py": export, "shop/_cart.py": "class Cart: ..."}
    (found,) = findings_of(rule(f"forbid = {{ name = '{name}' }}"), files)
    assert found.path == "shop/_cart.py"


@pytest.mark.parametrize(
    ("signal", "meant"),
    [
        ("ancestor = 'ShopEror'", "ShopError"),
        ("base = 'shpo.ShopError'", "shop.ShopError"),
        ("form = 'class_statement'", "class-statement"),
    ],
)
def test_a_likely_typo_that_could_be_an_outside_name_is_a_warning(findings_of, signal, meant):
    (found,) = findings_of(rule(f"forbid = {{ {signal} }}"), {"shop.py": ERRORS})
    assert (found.code, found.line, found.blocking) == ("doubtful-name", 4, False)
    assert f"Did you mean `{meant}`?" in found.message


@pytest.mark.parametrize(
    ("banned", "base"),
    [
        ("unittest.TestCase", "unittest.case.TestCase"),
        ("vendor.db.base.Model", "vendor.db.Model"),
        ("vendor.db.Model", "vendor.db.base.Model"),
    ],
)
def test_a_reexport_does_not_hide_an_outside_class(places_of, banned, base):
    config = rule(f"forbid = {{ base = '{banned}' }}")
    source = f"import unittest.case, vendor\nclass A({base}): pass\nclass B(vendor.x.Model): pass"
    assert places_of(config, {"a.py": source}) == ["a.py:2 broken-rule"]


@pytest.mark.parametrize("demand", ["method = 'run'", "ancestor = 'KeyError'"])
def test_what_holds_on_one_branch_only_is_undecided(places_of, demand):
    source = """
        import os
        if os.environ.get("X"):
            class A(KeyError):
                def run(self): pass
        else:
            class A: pass
        """
    assert places_of(rule(f"require = {{ {demand} }}"), {"a.py": source}) == ["a.py:3 undecided"]


def test_the_rules_in_a_plugins_own_config_do_not_pass_unseen(places_of):
    files = {"plugins/a/system-model.toml": BASE_ERROR, "plugins/a/shop.py": ERRORS}
    assert places_of("", files) == ["plugins/a/system-model.toml:1 unjudged-rules"]
    assert places_of("", files, "plugins/a") == []


def test_a_ban_may_name_an_outside_class_that_nothing_uses(places_of):
    assert places_of(rule("forbid = { ancestor = 'threading.Thread' }"), {"a.py": ERRORS}) == []


@pytest.mark.parametrize(
    ("config", "source"),
    [
        (BASE_ERROR, "import vendor\nclass A(vendor.Base): pass"),
        (rule("forbid = { ancestor = 'dict' }"), "import vendor\nclass A(vendor.Base): pass"),
        (rule("forbid = { base = 'dict' }"), "import vendor\nclass A(vendor.pick()): pass"),
        (
            rule("select = { role = 'error' }", "forbid = { name = '*Mixin' }"),
            "import vendor\nclass AMixin(vendor.Base): pass",
        ),
        (
            rule("select = { name = 'A' }", "forbid = { method = 'save' }"),
            "import vendor\nA = type('A', (), vendor.members())",
        ),
        (
            BASE_ERROR,
            "import vendor\nfor n in vendor.names: globals()[n] = type(n, (OSError,), {})",
        ),
    ],
    ids=["selection", "ancestor", "base", "role", "members", "no-card"],
)
def test_what_cannot_be_decided_does_not_pass(places_of, config, source):
    assert places_of(config, {"shop.py": ERRORS, "a.py": source}) == ["a.py:2 undecided"]


def test_an_undecided_class_names_the_ancestor_to_put_on_the_search_paths(findings_of):
    files = {"shop.py": ERRORS, "a.py": "import vendor\nclass A(vendor.Base): pass"}
    (found,) = findings_of(BASE_ERROR, files)
    assert "its ancestor vendor.Base is in no unit" in found.message
    config = 'search-paths = [".libs"]\n' + BASE_ERROR
    assert findings_of(config, {".libs/vendor.py": "class Base: pass"}) == []


def test_a_contested_role_is_undecided(findings_of):
    config = rule("select = { role = 'plugin' }", "require = { documented = true }")
    source = "class APlugin: 'Doc.'\nclass BMixin(APlugin): pass"
    (found,) = findings_of(config, {"a.py": source})
    assert found.message == "r: undecided for a.BMixin: its role is contested."


def test_an_unknown_that_makes_no_difference_passes(places_of):
    config = rule("select = { error = true }", "require = { documented = true }")
    source = "import vendor\nclass A(vendor.Base): 'Doc.'\nclass B(Exception): 'Doc.'"
    assert places_of(config, {"a.py": source}) == []


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (rule("select = { error = true }"), "`r` needs a signal under `require` or `forbid`"),
        (rule("require = { documnted = true }"), "Did you mean `documented`?"),
        (rule("require = { flag = 'frozn' }"), "Did you mean `frozen`?"),
        (rule("forbid = { imports = 'os' }"), "a card has no `imports`"),
        (BASE_ERROR * 2, "the rule name `r` is already taken"),
    ],
)
def test_an_invalid_rule_is_refused(findings_of, config, cause):
    with pytest.raises(SystemModelError, match=r"system-model\.toml") as refusal:
        findings_of(config, {"shop.py": ERRORS})
    assert cause in str(refusal.value)
