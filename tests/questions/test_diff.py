"""What `diff` says, shown on two folders."""

import json

import pytest

from extractor.render.diff import MAX_COMMENT_BYTES

BROKEN = b"class Cart(:\n\xff"
CART = 'class Cart:\n    """Holds items."""\n    def add(self, item): ...\n'
DATACLASS = "from dataclasses import dataclass\n@dataclass{}\nclass A:\n    {}\n"


@pytest.fixture
def diff(tree, run):
    """Each side is {path: text}, or the text of m.py."""

    def compare(before, now, *options, path="."):
        for side, files in ("old", before), ("new", now):
            files = {"m.py": files} if isinstance(files, str) else files
            root = tree({f"{side}/{name}": text for name, text in files.items()})
        return run("diff", root / "new" / path, "--against", root / "old", *options)

    return compare


@pytest.fixture
def changes(diff):
    def lines(*sides, **options):
        result = diff(*sides, "--verbose", **options)
        *found, total = result.out.splitlines()
        report = json.loads(diff(*sides, "--format", "json", **options).out)
        reasons = {f"    {change['reason']}" for change in report["changes"]}
        found = [line for line in found if line not in reasons]
        code = 2 if "cannot be read" in total else 0 if total.startswith("No design change") else 1
        assert result.code == code
        return [line.removesuffix(" [breaking]") for line in found[:-1]]

    return lines


def test_bodies_docstrings_private_members_and_positions_are_not_design(changes):
    now = (
        '\n\nclass Cart:\n    """Other."""\n    def _tidy(self): ...\n    def add(self, item): 1\n'
    )
    assert changes(CART, now) == []


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        ("", "class A(KeyError): ...", "m.A: added (class, extends builtins.KeyError)"),
        ("class A: ...", "", "m.A: removed"),
        (CART, CART.replace("Cart", "Basket"), "m.Basket: renamed from m.Cart"),
        ({"a.py": CART}, {"b.py": CART}, "b.Cart: moved from a.Cart"),
        ({"a.py": "class A: ..."}, {"b.py": "class A: ..."}, "b.A: moved from a.A"),
        ({"a.py": CART}, {"b.py": CART.replace("Cart", "Bag")}, "b.Bag: renamed from a.Cart"),
        ("class A: ...", "class A(dict): ...", "m.A: new parent builtins.dict (was none)"),
        ("class A(dict): ...", "class A: ...", "m.A: no longer extends builtins.dict"),
        ("class A: ...", DATACLASS.format("", "..."), "m.A: kind changed to dataclass (was class)"),
        (DATACLASS.format("", "..."), DATACLASS.format("(frozen=True)", "..."), "m.A: now frozen"),
        (
            DATACLASS.format("", "x: int"),
            DATACLASS.format("", "x: int; y: str = ''"),
            'm.A: field added: y: str = ""',
        ),
        (
            DATACLASS.format("", "x: int; y: int"),
            DATACLASS.format("", "y: int; x: int"),
            "m.A: field order changed to y, x (was x, y)",
        ),
        ("class A: x = 1", "class A: x = 2", "m.A: attribute changed: x = 2 (was x = 1)"),
        (
            CART,
            CART.replace("item)", "item, count=1)"),
            "m.Cart: method changed: add(self, item, count=1) (was add(self, item))",
        ),
        (
            "class A:\n  @staticmethod\n  def f(x): ...",
            "class A:\n  @classmethod\n  def f(x): ...",
            "m.A: method changed: class f(x) (was static f(x))",
        ),
        (
            {"p/__init__.py": "from p.a import Cart", "p/a.py": CART},
            {"p/__init__.py": "", "p/a.py": CART},
            "p.a.Cart: public name changed to p.a.Cart (was p.Cart)",
        ),
    ],
)
def test_one_change_is_one_line(changes, before, now, expected):
    assert changes(before, now) == [expected]


def test_unrelated_classes_are_not_called_renamed_or_moved(changes):
    before = {"a.py": "class A(Exception): ...\nclass Job:\n  def run(self): ..."}
    now = {"a.py": "class B(Exception): ...", "b.py": "class Job:\n  size = 1"}
    assert [line.split()[:2] for line in changes(before, now)] == [
        ["a.A:", "removed"],
        ["a.Job:", "removed"],
        ["a.B:", "added"],
        ["b.Job:", "added"],
    ]


def test_a_renamed_base_is_no_new_parent_of_its_subclasses(changes):
    source = CART + "class Big(Cart): ...\n"
    assert changes(source, source.replace("Cart", "Bag")) == ["m.Bag: renamed from m.Cart"]


def test_an_inherited_field_is_reported_where_it_is_declared(changes):
    source = DATACLASS + "@dataclass\nclass B(A): ...\n"
    assert changes(source.format("", "x: int"), source.format("", "x: str")) == [
        "m.A: field changed: x: str (was x: int)"
    ]


def test_a_new_parent_names_the_handlers_that_stop_and_start_catching(changes):
    source = """
        class ShopError(Exception):
            def explain(self): ...
        class BankError(Exception): ...
        class Refused({}): ...
        class Expired(Refused): ...
        def pay():
            try: ...
            except ShopError: ...
            except BankError: ...
            except (ShopError, Refused): ...
            except (ShopError, BankError): ...
            except Exception: ...
    """
    assert changes(source.format("ShopError"), source.format("BankError")) == [
        "m.Refused: new parent m.BankError (was m.ShopError)",
        "    m.py:8: except m.ShopError in m (pay) no longer catches it",
        "    m.py:9: except m.BankError in m (pay) now catches it",
        "    m.py:4: it no longer inherits explain",
        "    m.py:4: this also affects its subclass",
    ]


def test_an_unknown_parent_proves_nothing_about_handlers(changes):
    source = "import lib\nclass E({}): ...\ndef f():\n  try: ...\n  except KeyError: ...\n"
    found = changes(source.format("KeyError"), source.format("lib.Error"))
    assert found[0] == "m.E: new parent lib.Error (was builtins.KeyError)"
    assert not [line for line in found if "catches" in line]


def test_a_new_abstract_method_names_the_classes_that_lack_it(changes):
    source = """
        from abc import ABC, abstractmethod
        class Store(ABC):
            @abstractmethod
            def get(self): ...
            {}
            def put(self): ...
        class Disk(Store):
            def get(self): ...
    """
    found = changes(source.format(""), source.format("@abstractmethod"))
    assert found[-2:] == [
        "m.Store: method changed: abstract put(self) (was put(self))",
        "    m.py:7: m.Disk does not implement put",
    ]


def test_a_new_signature_names_the_overrides_left_behind(changes):
    child = "class Big(Cart):\n    def add(self, item): ...\n"
    call = "def fill(cart: Cart): cart.add({})"
    before = CART + child + call.format("1")
    found = changes(before, CART.replace("item)", "item, n)") + child + call.format("1, 2"))
    assert found[0] == "Breaks 1 unit: m"
    assert found[-1].startswith("    m.py:5: m.Big.add cannot take")


def plugins(shop="", billing="import shop"):
    return {"plugins/shop/shop.py": CART + shop, "plugins/billing/billing.py": billing}


def test_a_new_dependency_between_plugins_has_its_site_and_its_cycle(changes):
    assert changes(plugins(), plugins(shop="import billing")) == [
        "shop: new dependency on billing",
        "    plugins/shop/shop.py:4: shop imports billing",
        "    plugins/shop/shop.py:4: it is part of a cycle: billing, shop",
    ]


def test_a_dependency_that_is_gone(changes):
    assert changes(plugins(), plugins(billing="")) == ["billing: no longer depends on shop"]


def test_path_selects_the_changes(changes):
    now = plugins(shop="class A: ...", billing="class B: ...")
    assert changes(plugins(), now, path="plugins/shop") == ["shop.A: added (class)"]


def test_a_class_that_moves_to_another_plugin(changes):
    before = {"plugins/a/m.py": CART, "plugins/b/m.py": ""}
    now = {"plugins/a/m.py": "", "plugins/b/m.py": CART}
    assert changes(before, now) == ["m.Cart: moved from a:m.Cart"]


def test_a_renamed_unit_keeps_its_classes_and_dependencies(changes):
    now = {path.replace("plugins/shop", "plugins/store"): text for path, text in plugins().items()}
    assert changes(plugins(), now) == []


def test_a_renamed_project_keeps_its_classes(changes):
    old, new = ({"pyproject.toml": f'[project]\nname = "{n}"', "m.py": CART} for n in "ab")
    assert changes(old, new) == []


def test_a_copy_of_a_package_is_read_under_the_name_of_the_package(changes):
    files = {"__init__.py": "", "a.py": CART, "b.py": "from new.a import Cart\nclass B(Cart): ..."}
    assert changes(files, files) == []


def test_two_parts_of_one_workspace_are_compared_with_each_other(tree, run):
    root = tree({"plugins/v1/m.py": CART, "plugins/v2/m.py": CART + "    size = 1\n"})
    result = run("diff", root / "plugins/v2", "--against", root / "plugins/v1", "--verbose")
    assert result.out.splitlines()[:-2] == ["m.Cart: attribute added: size = 1"]


@pytest.mark.parametrize("side", ["before", "now"])
def test_an_unreadable_file_changes_neither_its_classes_nor_their_subclasses(changes, side):
    good = {
        "p/__init__.py": "from p.a import A",
        "p/a.py": DATACLASS.format("", "x: int"),
        "p/b.py": "from p import A\n" + DATACLASS.format("", "y: int").replace("A:", "B(A):"),
    }
    sides = [good | {"p/a.py": BROKEN}, good]
    [line] = changes(*(sides if side == "before" else sides[::-1]))
    assert line.startswith(f"not compared: p/a.py ({side}): ")


def test_an_unreadable_file_drops_no_dependency(changes):
    [line] = changes(plugins(), plugins(billing=BROKEN))
    assert line.startswith("not compared: plugins/billing/billing.py (now): ")


def test_a_file_that_is_gone_may_be_a_new_unreadable_one(changes):
    gone, _ = changes({"a.py": CART}, {"b.py": BROKEN})
    assert gone.startswith("not compared: a.py (now): not there, but it may be b.py")


def test_an_unreadable_file_hides_no_change_elsewhere(changes):
    found = changes({"a.py": CART, "b.py": BROKEN}, {"c.py": "", "b.py": BROKEN})
    assert found[0] == "a.Cart: removed"


def test_a_class_that_is_now_excluded_is_not_removed(changes):
    files = {"a.py": CART, "b.py": ""}
    assert changes(files, files | {"system-model.toml": 'exclude = ["a.py"]'}) == [
        "not compared: a.py (now): left out: excluded"
    ]


def test_json_has_one_record_for_each_change(diff):
    answer = json.loads(diff("", "\nclass A: ...", "--format", "json").out)
    assert answer["not_compared"] == []
    assert answer["changes"] == [
        {
            "kind": "added",
            "name": "m.A",
            "public_name": "m.A",
            "member": None,
            "unit": "m",
            "path": "m.py",
            "line": 1,
            "message": "added (class)",
            "brief": "added (class)",
            "cause": None,
            "api": True,
            "breaking": False,
            "reason": None,
            "reason_code": None,
            "deprecated": False,
            "accepted": False,
            "accepted_because": None,
            "bump": "minor",
            "old": None,
            "new": "m.A",
            "consequences": [],
            "may_break": [],
        }
    ]


def test_markdown_keeps_source_text_in_code_spans(diff):
    out = diff("class A: ...", "class A: x = '`<b>@me {}'", "--format", "markdown").out
    assert out.splitlines()[-3] == '- `m.A`: attribute added: `` x = "`<b>@me {}" ``'


def test_markdown_fits_a_comment_and_cuts_changes_with_consequences_last(diff):
    many = "".join(f"class Added{number}: ...\n" for number in range(2500))
    family = "class Z({}): ...\nclass Y(Z): ...\n"
    out = diff(family.format("int"), many + family.format("str"), "--format", "markdown").out
    assert MAX_COMMENT_BYTES - 200 < len(out) < 65_536
    assert "2501 design changes" in out
    assert "- `m.Z`: new parent" in out
    assert "more did not fit" in out.splitlines()[-1]


def test_a_folder_without_source_is_refused(diff):
    result = diff({"notes.txt": ""}, CART)
    assert result.code == 2
    assert "nothing to compare with" in result.err


def test_whole_classes_come_before_members(changes):
    assert changes("class A: ...", "class A:\n    x = 1\nclass B(A): ...") == [
        "m.B: added (class, extends m.A)",
        "m.A: attribute added: x = 1",
    ]


def test_a_metaclass_is_reported_where_it_is_given_and_not_at_each_subclass(changes):
    source = "class M(type): ...\nclass A({}): ...\nclass B(A): ..."
    [change] = changes(source.format(""), source.format("metaclass=M"))
    assert change.startswith("m.A: metaclass")


def test_an_unnamed_base_is_no_change_of_its_own(changes):
    source = "from collections import namedtuple\nclass A(namedtuple('A', 'x')): ..."
    assert changes("", source) == ["m.A: added (namedtuple, extends m.A@1)"]


def test_of_a_very_long_value_the_message_quotes_where_it_differs(tree, run):
    table = f"TABLE = {list(range(2000))}"
    root = tree({"old/a.py": table, "new/a.py": table.replace(" 1500,", " -1,")})
    command = "diff", root / "new", "--against", root / "old"
    said = run(*command).out.splitlines()[0]
    assert len(said) < 500
    assert said.index("1499, -1, 1501") < said.index("1499, 1500, 1501")
    [change] = json.loads(run(*command, "--format", "json").out)["changes"]
    assert change["old"] == table


def test_a_ruby_method_is_not_hidden_by_a_class_method_of_its_name(changes):
    source = "class A\n def pay({}); end\n def self.pay; end\nend"
    before, now = ({"a.rb": source.format(parameters)} for parameters in ("a", "a, b"))
    assert changes(before, now) == ["A: method changed: pay(a, b) (was pay(a))"]
