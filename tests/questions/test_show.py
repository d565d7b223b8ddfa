import json

import pytest

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "from shop.errors import Refused\n",
    "shop/errors.py": '''
        class ShopError(Exception):
            """Anything that goes wrong in the shop."""
            status = 500
            def explain(self) -> str: ...
            def log(self): ...

        class Refused(ShopError):
            """The bank said no."""
            def explain(self) -> str: ...

        class Expired(Refused): ...
        class Missing(KeyError): ...
    ''',
    "shop/api.py": """
        from shop.errors import Refused

        class Config: ...

        def pay():
            try:
                raise Refused
            except Exception:
                pass
    """,
    "shop/admin.py": "class Config: ...\n",
}


@pytest.fixture
def show(tree, run):
    return lambda name, *rest, files=SHOP: run("show", name, tree(files), *rest)


def section(text, title):
    [block] = [block for block in text.split("\n\n") if block.startswith(title)]
    return [line[2:] for line in block.splitlines()[1:]]


@pytest.mark.parametrize(
    "name",
    [
        "shop.errors.Refused",
        "shop.Refused",
        "Refused",
        "errors.Refused",
        "shop:shop.errors.Refused",
    ],
)
def test_a_class_is_found_by_any_of_its_names(show, name):
    result = show(name)
    assert result.code == 0
    assert result.out.startswith("shop.errors.Refused\n  The bank said no.\n")


def test_an_ambiguous_name_lists_the_choices(show):
    result = show("Config")
    assert (result.code, result.out) == (2, "")
    assert result.err.splitlines()[1:] == [
        "  shop.admin.Config  shop/admin.py:1",
        "  shop.api.Config    shop/api.py:3",
    ]


def test_namesakes_of_two_plugins_are_told_apart_by_unit_or_path(tree, run):
    root = tree({f"plugins/{name}/main.py": "class Config: ...\n" for name in "ab"})
    assert "  b:main.Config  plugins/b/main.py:1" in run("show", "Config", root).err
    assert "plugins/b/main.py:1" in run("show", "b:main.Config", root).out
    assert "plugins/a/main.py:1" in run("show", "Config", root / "plugins/a").out


@pytest.mark.parametrize("typo", ["Refsued", "refused", "shop.gone.Refused", "fuse"])
def test_a_typo_gets_a_suggestion(show, typo):
    result = show(typo)
    assert result.code == 2
    assert result.err.splitlines()[1].split() == ["shop.errors.Refused", "shop/errors.py:7"]


@pytest.mark.parametrize("name", ["", "Zzzzzz", "(*", "\x1b[2J"])
def test_a_name_like_no_other_says_where_to_look(show, name):
    result = show(name)
    assert result.code == 2
    assert "`system-model coverage` lists its classes" in result.err
    assert "\x1b" not in result.err


def test_a_class_that_is_not_found_may_be_in_an_unreadable_file(show):
    result = show("Zzzzzz", files=SHOP | {"shop/bad.py": b"class Zzzzzz(:\n\xff"})
    assert "Could not be read: shop/bad.py" in result.err


def test_inherited_members_go_by_origin_without_those_that_are_overridden(show):
    out = show("Expired").out
    assert section(out, "Inherited from shop.errors.Refused") == ["explain()"]
    assert section(out, "Inherited from shop.errors.ShopError") == ["status, log()"]


def test_the_role_is_explained_by_its_basis_and_evidence(show):
    role, evidence, *_ = section(show("Refused").out, "Role")
    assert role == "error (unanimous: all evidence agrees)"
    assert evidence == "- error, high confidence, by pattern exception-ancestor"


def test_an_unknown_ancestor_is_said_to_be_so(show):
    out = show("A", files={"m.py": "class A(make()): ...\n"}).out
    assert section(out, "Role")[0].startswith("none (ancestry-unknown: ")
    assert section(out, "Ancestors")[-1] == "(incomplete: there may be more)"
    assert section(out, "Not known")


def test_users_have_their_place(show):
    assert section(show("Refused").out, "Used by") == [
        "raised by (1)",
        "  shop.api (pay)  shop/api.py:7",
    ]


def test_an_outside_base_has_descendants_and_users(show):
    out = show("Exception").out
    assert section(out, "Descendants") == [
        "├─ builtins.LookupError  [outside]",
        "│  └─ builtins.KeyError  [outside]",
        "│     └─ shop.errors.Missing",
        "└─ shop.errors.ShopError",
        "   └─ shop.errors.Refused",
        "      └─ shop.errors.Expired",
    ]
    assert section(out, "Used by") == ["caught by (1)", "  shop.api (pay)  shop/api.py:8"]


def test_a_diamond_is_unfolded_once(show):
    source = "class A: ...\nclass B(A): ...\nclass C(A): ...\nclass D(B, C): ...\nclass E(D): ...\n"
    assert section(show("A", files={"m.py": source}).out, "Descendants (4)") == [
        "├─ m.B",
        "│  └─ m.D",
        "│     └─ m.E",
        "└─ m.C",
        "   └─ m.D  [shown above]",
    ]


def test_a_deep_chain_is_listed_whole_and_drawn_in_part(show):
    files = {
        "m.py": "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(1100))
    }
    assert section(show("C0", files=files).out, "Descendants")[-1].endswith("[depth 1100]")
    assert '["1041 more not drawn"]' in show("C0", "--format", "mermaid", files=files).out


def test_json_has_the_card_and_its_relatives(show):
    answer = json.loads(show("Refused", "--format", "json").out)
    assert answer["card"]["role"] == "error"
    assert answer["ancestors"][:2] == ["shop.errors.ShopError", "builtins.Exception"]
    assert [method["name"] for method in answer["inherited"][0]["methods"]] == ["log"]
    assert [each["name"] for each in answer["descendants"]] == ["shop.errors.Expired"]
    assert [(use["kind"], use["via"]) for use in answer["users"]] == [("raises", "pay")]


def test_mermaid_draws_the_family_without_the_root_of_all_classes(show):
    lines = show("Refused", "--format", "mermaid").out.splitlines()
    assert '  n_Refused["Refused"]:::focus' in lines
    assert sorted(line.strip() for line in lines if "-->" in line) == [
        "n_Exception --> n_BaseException",
        "n_Expired --> n_Refused",
        "n_Refused --> n_ShopError",
        "n_ShopError --> n_Exception",
    ]


def test_a_top_level_name_does_not_hide_its_namesakes(tree, run):
    pytest.importorskip("tree_sitter_ruby")
    root = tree(
        {
            "plugins/a/m.py": "class Refused(Exception): ...",
            "plugins/b/lib/b.rb": "class Torn < Exception; end",
        }
    )
    done = run("show", "Exception", root)
    assert (done.code, "Torn" in done.out) == (0, True)
    assert done.err == (
        "warning: `Exception` may also mean:\n  builtins.Exception  outside the workspace\n"
    )
    exact = run("show", "::Exception", root)
    assert (exact.out, exact.err) == (done.out, "")
    assert run("show", "builtins.Exception", root).err == ""


def test_a_class_is_found_through_a_module_that_imports_it(show):
    assert show("shop.api.Refused").out.startswith("shop.errors.Refused\n")
