"""Users' templates replace ours, in a sandbox."""

import re
from pathlib import Path

import pytest

SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "class Cart: ...\n",
    "shop/web/__init__.py": "class View: ...\n",
}
CARD = "design/templates/card.md.j2"


def page(root, name="design/generated/shop.md"):
    return (root / name).read_text()


def test_a_template_replaces_ours_and_editing_it_is_drift(generated, tree, run):
    root = generated({**SHOP, CARD: b"\xef\xbb\xbfCard {{ card.model.name | code }}\r\n"})
    assert "## Classes\n\nCard `shop.Cart`\n" in page(root)
    assert run("check", root).code == 0
    tree({CARD: "Other"})
    assert run("check", root).code == 1


def test_a_template_can_extend_ours(generated):
    template = (
        '{% extends "builtin/index.md.j2" %}{% block about %}{% include "_a" %}{% endblock %}'
    )
    root = generated(
        {**SHOP, "design/templates/index.md.j2": template, "design/templates/_a": "Hi\n"}
    )
    assert "Hi\n## Packages" in page(root, "design/generated/index.md")


def test_front_matter_and_title_stay_at_the_top(generated):
    root = generated({**SHOP, "design/templates/package.md.j2": "---\na: 1\n---\n# T\n\nText"})
    assert page(root).startswith("---\na: 1\n---\n# T\n\n<!-- system-model page shop.md,")


def test_a_plugins_template_wins_over_the_workspaces(generated):
    plugins = {"plugins/a/a.py": "class A: ...", "plugins/b/b.py": "class B: ..."}
    root = generated({**plugins, CARD: "shared", f"plugins/b/{CARD}": "own"})
    assert "\nshared\n" in page(root, "plugins/a/design/generated/index.md")
    assert "\nown\n" in page(root, "plugins/b/design/generated/index.md")


@pytest.mark.parametrize(
    ("template", "said"),
    [
        ("x\n{% if %}", ":2: Expected an expression"),
        ("x\n{{ card.titel }}", ":2: there is no field `titel`. Did you mean `title`?"),
        ("{{ 1 / 0 }}", ":1: division by zero"),
        ("{{ card.__class__.__name__ }}", ":1: access to attribute '__class__'"),
        ("{{ card.facts.clear() }}", ":1: access to attribute 'clear'"),
        ("{{ [1, 2] | random }}", ":1: No filter named 'random'"),
        ('{% include "../../pyproject.toml" %}', ":1: there is no template"),
        ('{% include "card.md.j2" %}', ":1: it includes itself"),
        ("{% for _ in range(99999) %}{{ 'x' * 999 }}{% endfor %}", ": the page passes the limit"),
    ],
)
@pytest.mark.parametrize("command", ["generate", "check"])
def test_a_faulty_template_is_named_and_no_page_is_written(tree, run, command, template, said):
    done = run(command, root := tree({**SHOP, CARD: template}))
    assert (done.code, (root / "design/generated").exists()) == (2, False)
    assert f"error: {CARD}{said}" in done.err


def test_a_template_moves_nothing_to_another_page(generated, pages_in):
    files = {"plugins/a/a.py": "class A: ...", "plugins/b/b/__init__.py": "class B: ..."}
    before = pages_in(generated(files))
    assert pages_in(generated({CARD: '{% include "builtin/card.md.j2" %}'})) == before


def test_an_index_may_not_leave_out_the_classes_that_belong_in_it(tree, run):
    index = "design/templates/index.md.j2"
    done = run("generate", root := tree({"a.py": "class Cart: ...", index: "# Ours\n"}))
    assert (done.code, f"error: {index}: it leaves out the classes" in done.err) == (2, True)
    tree({index: "# Ours\n" + done.err.partition("or add: ")[2]})
    assert run("generate", root).code == 0
    assert "Cart" in page(root, "design/generated/index.md")


def test_a_misnamed_template_is_not_silently_ignored(tree, run):
    done = run("generate", tree({**SHOP, "design/templates/card.md": "x"}))
    assert done.code == 2
    assert "Did you mean `card.md.j2`?" in done.err


def test_a_template_is_not_read_through_a_link_out_of_the_workspace(tree, run, tmp_path):
    root = tree({**SHOP, "design/templates/README.md": "Ours."})
    (tmp_path / "outside").write_text("Not for the pages.")
    (root / CARD).symlink_to(tmp_path / "outside")
    done = run("generate", root)
    assert done.code == 2
    assert f"{CARD}: a link leads out of the workspace" in done.err


def test_templates_may_replace_all_of_ours(generated):
    """They use every variable, block and macro."""
    folder = Path(__file__).with_name("own_templates")
    files = {f"design/templates/{path.name}": path.read_bytes() for path in folder.iterdir()}
    source = """
        import abc, dataclasses
        from core import Base
        class Payment(Base, abc.ABC):
            @abc.abstractmethod
            def pay(self): ...
        class Cash(Payment):
            def pay(self): ...
            def _count(self): ...
        class Refused(Exception): ...
        @dataclasses.dataclass(frozen=True)
        class Money:
            cents: int | None
    """
    files |= {"plugins/shop/shop/pay.py": source, "plugins/core/core.py": "class Base: ..."}
    root = generated(files)
    assert "| Unit | Depends on |" in page(root, "design/generated/index.md")
    index = page(root, "plugins/shop/design/generated/index.md")
    for text in ("### Abstract classes and protocols", "[`Refused`]", "| `cents` |", "[core]("):
        assert text in index
    for text in ("### Role: error", "- Methods:\n    - `pay(self)`", "<code>_count(self)</code>"):
        assert text in index


@pytest.mark.parametrize(
    ("template", "blocks"),
    [
        ("index", "about workspace packages extension_points exceptions values package gaps"),
        ("package", "about modules classes hierarchies cards"),
    ],
)
def test_each_documented_block_can_be_extended(generated, template, blocks):
    text = f'{{% extends "builtin/{template}.md.j2" %}}' + "".join(
        f"{{% block {name} %}}{{{{ super() }}}}<{name}>\n{{% endblock %}}"
        for name in blocks.split()
    )
    root = generated({**SHOP, f"design/templates/{template}.md.j2": text})
    written = page(root, f"design/generated/{'index' if template == 'index' else 'shop'}.md")
    assert re.findall(r"^<(\w+)>$", written, re.M) == blocks.split()
