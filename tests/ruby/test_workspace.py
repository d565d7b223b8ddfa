"""Which files count, how units meet, and every command on Ruby and mixed trees."""

import gzip
import json
import re
import sys
from base64 import b64decode

import pytest

import extractor

CLASS = "class A; end"
MIXED = {
    "plugins/stock/src/stock/__init__.py": "class Failed(Exception): ...",
    "plugins/x/lib/shop.rb": "require 'shop/close'\n# Sells things.\nmodule Shop; end",
    "plugins/x/lib/shop/close.rb": """
        module Shop
          Error = Class.new(StandardError)
          class Close
            Failed = Class.new(Error)
            def run
              raise Failed
            rescue Error
            end
            def later = raise Failed, "x"
          end
        end
    """,
}


@pytest.fixture
def without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "tree_sitter_ruby", None)


@pytest.mark.parametrize(
    ("paths", "read"),
    [
        (
            "a.gemspec lib/a.rb ext/extconf.rb spec/helper.rb lib/a_spec.rb",
            "lib/a.rb lib/a_spec.rb",
        ),
        (
            "config.ru app/models/a.rb lib/b.rb db/schema.rb",
            "app/models/a.rb db/schema.rb lib/b.rb",
        ),
        ("lib/a.rb vendor/bundle/b/b.gemspec vendor/bundle/b/lib/b.rb", "lib/a.rb"),
        ("lib/a.rb script.rb", "lib/a.rb"),
        ("a.rb commands/b.rb spec/helper.rb", "a.rb commands/b.rb"),
        ("pyproject.toml a.py Formula/a.rb app/b.rb lib/c.rb", "a.py lib/c.rb"),
        ("a.py Formula/a.rb docs/Gemfile", "a.py"),
        ("plugins/x/a.py Formula/a.rb", "plugins/x/a.py"),
    ],
)
def test_which_files_are_read(model_of, paths, read):
    assert [file.path for file in model_of(dict.fromkeys(paths.split(), "")).files] == read.split()


def test_a_single_file(tree):
    assert [card.name for card in extractor.extract(tree({"a.rb": CLASS}) / "a.rb").cards] == ["A"]


def test_a_gemspec_marks_a_unit(model_of):
    files = {f"gems/{n}/{p}": CLASS for n in "ab" for p in (f"{n}.gemspec", f"lib/{n}.rb")}
    assert [(card.unit, card.name) for card in model_of(files).cards] == [("a", "A"), ("b", "A")]


@pytest.mark.parametrize("head", ["require 'core'", ""])
def test_a_base_in_another_unit_resolves(model_of, head):
    model = model_of(
        {
            "plugins/core/lib/core.rb": "module Shop; class Base < KeyError; end; end",
            "plugins/x/lib/x.rb": f"{head}\nmodule Shop; class X < Base; end; end",
        }
    )
    found = {card.name: card for card in model.cards}
    assert (found["Shop::X"].base_ids, found["Shop::X"].error) == ((found["Shop::Base"].id,), True)


@pytest.mark.parametrize(
    ("source", "units"),
    [
        ("class A; def b; end; end", ["core", "x"]),
        ("require 'core'\nclass A < Array; end", ["core", "x"]),
        ("require 'core'\nclass A; def b; end; end", ["core"]),
        ("A.class_eval { def b; end }", ["core"]),
    ],
)
def test_a_unit_reopens_only_what_it_loads(model_of, source, units):
    files = {"plugins/core/lib/core.rb": "class A < Hash; end", "plugins/x/lib/x.rb": source}
    cards = model_of(files).cards
    assert [card.unit for card in cards] == units
    assert cards[0].other_paths == (("plugins/x/lib/x.rb",) if len(units) == 1 else ())


def test_a_base_that_two_units_have_needs_a_require(model_of):
    files = {f"plugins/{name}/lib/{name}.rb": CLASS for name in "ab"}
    files["plugins/x/lib/x.rb"] = "class X < A; end"
    files["plugins/y/lib/y.rb"] = "require 'b'\nclass Y < A; end"
    model = model_of(files)
    _, b, x, y = model.cards
    assert (x.bases, y.base_ids) == ((), (b.id,))
    assert [(gap.path, gap.kind) for gap in model.gaps] == [(x.path, "ancestry")]


def test_requires_are_imports(ruby):
    main = """
        require "json"
        require_relative "shop/a.rb"
        autoload :B, File.expand_path("shop/b", __dir__)
        def x = require("shop/a")
    """
    module = ruby({"shop.rb": main, "shop/a.rb": "", "shop/b.rb": ""}).modules[0]
    assert [(found.name, found.path, found.in_function) for found in module.imports] == [
        ("json", None, False),
        ("Shop::A", "lib/shop/a.rb", False),
        ("Shop::B", "lib/shop/b.rb", True),
        ("Shop::A", "lib/shop/a.rb", True),
    ]


def test_files_are_named_and_grouped_by_their_constants(ruby):
    model = ruby(
        {
            "my_shop.rb": "module Shop; end; require 'my_shop/errors'",
            "my_shop/errors.rb": "module Shop; A = Class.new; module B; C = Class.new; end; end",
            "my_shop/io/http_client.rb": "module Shop; module IO; class HTTPClient; end; end; end",
            "my_shop/io/other.rb": "class Shop::IO::Socket; class Error; end; end",
            "my_shop/kinds.rb": "class Shop::Big; end; class Shop::Small; end",
            "my_shop/tasks.rb": "puts 1",
        }
    )
    assert [(module.name, module.package) for module in model.modules] == [
        ("Shop", "Shop"),
        ("Shop::Errors", "Shop"),
        ("Shop::IO::HTTPClient", "Shop::IO"),
        ("Shop::IO::Socket", "Shop::IO"),
        ("Shop::Kinds", "Shop"),
        ("MyShop::Tasks", ""),
    ]
    assert {card.package for card in model.cards if "IO" not in card.name} == {"Shop"}


def test_without_the_extra_ruby_files_are_reported(tree, run, without_the_extra):
    root = tree(MIXED)
    coverage, generate = run("coverage", root), run("generate", root)
    assert (coverage.code, generate.code) == (0, 2)
    assert "plugins/x/lib/shop.rb:1: to read Ruby, install the `ruby` extra" in coverage.out
    assert "`ruby` extra" in generate.err


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "", "a.py": "class A: ...", "Formula/a.rb": CLASS},
        {"system-model.toml": "languages = ['python']", **MIXED},
    ],
)
def test_python_alone_needs_no_extra(tree, run, without_the_extra, files):
    root = tree(files)
    assert (run("generate", root).code, run("check", root).code) == (0, 0)


def test_generate_then_check_on_a_mixed_tree(tree, run):
    root = tree(MIXED)
    assert "Shop::Close::Failed" in run("coverage", root / "plugins/x").out
    assert (run("generate", root).code, run("check", root).code) == (0, 0)
    tree({"plugins/x/lib/shop/more.rb": "Shop::Late = Class.new"})
    drifted = run("check", root)
    assert (drifted.code, "Shop::Late" in drifted.out) == (1, True)


def test_show_and_html(tree, run, tmp_path):
    root = tree(MIXED)
    assert "Shop::Error" in run("show", "Close::Failed", root).out
    assert "Shop::Close::Failed" in run("show", "StandardError", root).out
    assert run("html", root, "--output", tmp_path / "a.html").code == 0
    packed = re.search(r'"text/plain">([^<]*)', (tmp_path / "a.html").read_text())[1]
    assert b"Shop::Close::Failed" in gzip.decompress(b64decode(packed))


def test_a_module_that_extends_itself_is_not_its_own_descendant(tree, run):
    shown = run("show", "Tools", tree({"lib/a.rb": "module Tools; extend self; end"})).out
    assert ("extend Tools" in shown, "Descendants" in shown) == (True, False)


def test_roles(tree, run):
    cards = json.loads(run("extract", tree(MIXED)).out)["cards"]
    assert {card["name"] for card in cards if card["role"] == "error"} == {
        "Shop::Close::Failed",
        "Shop::Error",
        "stock.Failed",
    }
