"""Constant lookup and the order of ancestors. test_real_ruby.py holds them against Ruby itself."""

import pytest


@pytest.mark.parametrize(
    ("source", "name", "base"),
    [
        pytest.param(
            "class B; end; module M; class B; end; class A < B; end; end",
            "M::A", "M::B", id="the innermost scope wins",
        ),
        pytest.param(
            "class B; end; module M; class B; end; class A < ::B; end; end",
            "M::A", "B", id="a leading :: starts at the top",
        ),
        pytest.param(
            "class B; end; module M; class B; end; end; class M::A < B; end",
            "M::A", "B", id="a compact name opens no outer scope",
        ),
        pytest.param(
            "class P; class B; end; end; class B; end; class C < P; class A < B; end; end",
            "C::A", "P::B", id="ancestors go before the top level",
        ),
        pytest.param(
            "class P; class B; end; end\n"
            "module M; class B; end; class C < P; class A < B; end; end; end",
            "M::C::A", "M::B", id="scopes go before ancestors",
        ),
        pytest.param(
            "module N; class B; end; end; class C; include N; end; class A < C::B; end",
            "A", "N::B", id="a member may be inherited",
        ),
        pytest.param(
            "module N; class B; end; end; include N; class A < B; end",
            "A", "N::B", id="a top-level include serves every scope",
        ),
        pytest.param(
            "module M; class KeyError < KeyError; end; end",
            "M::KeyError", "KeyError", id="a class is not its own base",
        ),
        pytest.param(
            "module M; class A < KeyError; end; class KeyError < A; end; end",
            "M::A", "KeyError", id="a later line does not shadow",
        ),
        pytest.param(
            "class B; end; Old = B; Older = Old; class A < Older; end",
            "A", "B", id="an alias stands for its target",
        ),
        pytest.param("class A < Queue; end", "A", "Thread::Queue", id="so does one of Ruby's"),
        pytest.param("class B; class A < self; end; end", "B::A", "B", id="self"),
        pytest.param(
            "module M; module N; end; class N::B; end; class ::A < N::B; end; end",
            "A", "M::N::B", id="a prefix is looked up",
        ),
        pytest.param(
            "class Admin::B; end; class A < Admin::B; end",
            "A", "Admin::B", id="a namespace may be implicit",
        ),
    ],
)  # fmt: skip
def test_lookup(cards, source, name, base):
    card = cards(source)[name]
    assert (card.bases, card.mro_complete) == ((base,), True)


def test_an_alias_in_a_fallback_is_not_followed(cards):
    source = (
        "begin; require 'fast'; rescue LoadError; Fast = Timeout; end; class A < Fast::Error; end"
    )
    assert cards(source)["A"].bases == ("Fast::Error",)


def test_files_need_not_require_each_other(cards):
    found = cards({"a.rb": "class M::A < M::Z; end", "z.rb": "module M; class Z < Hash; end; end"})
    assert found["M::A"].mro[:4] == ("M::A", "M::Z", "Hash", "Enumerable")


MODULES = "module X; end; module Y; end; module XY; include X, Y; end\n"


@pytest.mark.parametrize(
    ("source", "order"),
    [
        ("class A; include X; include Y; end", "A Y X"),
        ("class A; include X, Y; end", "A X Y"),
        ("class A; prepend X; prepend Y; end", "Y X A"),
        ("class A; include X; include XY; end", "A XY X Y"),
        ("class A; extend X; end", "A"),
        ("class A; class << self; include X; end; end", "A"),
        ("class B; include X; end; class A < B; include X; end", "A B X"),
        ("class B; include X; end; class A < B; prepend X; end", "X A B X"),
        ("class A; end; A.include X; A.send(:prepend, Y)", "Y A X"),
        ("class A; end; module X; A.prepend self; end", "X A"),
        ("class A; def self.later = include(X); end", "A"),
        (
            "class B; def self.listed = include(X); end; class A < B; listed; include Y; end",
            "A Y X B",
        ),
        ("module H; def listed(x) = include(X); end; class A; extend H; listed :a; end", "A X"),
        ("class B; def self.listed = include(X); end; class A; listed; end", "A"),
        (
            "module H; def self.included(base) = base.include(X); end; class A; include H; end",
            "A X H",
        ),
        ("module H; included do include X end; end; class A; include H; end", "A X H"),
        ("class B; def self.inherited(sub) = sub.prepend(X); end; class A < B; end", "X A B"),
    ],
)
def test_mixins_come_in_rubys_order(cards, source, order):
    assert cards(MODULES + source)["A"].mro == (*order.split(), "Object", "Kernel", "BasicObject")


def test_reopenings_apply_in_the_order_of_require(cards):
    files = {
        "shop.rb": f"{MODULES}require 'shop/z'\nrequire_relative 'shop/a'",
        "shop/a.rb": "class A; include X; end",
        "shop/z.rb": "class A; include Y; end",
    }
    assert cards(files)["A"].mro[:3] == ("A", "X", "Y")


def test_a_reopening_loads_the_autoloaded_file_first(cards):
    files = {
        "shop.rb": MODULES + 'autoload :A, "#{__dir__}/shop/z"\nclass A; include X; end',
        "shop/z.rb": "class A; include Y; end",
    }
    assert cards(files)["A"].mro[:3] == ("A", "X", "Y")


def test_a_card_lists_its_mixins(cards):
    card = cards(MODULES + "class A; include Comparable; prepend X; extend Y; end")["A"]
    assert [(mixin.how, mixin.name) for mixin in card.mixins] == [
        ("include", "Comparable"),
        ("prepend", "X"),
        ("extend", "Y"),
    ]


@pytest.mark.parametrize(
    ("statement", "order"),
    [
        ("include pick(1)", "A Object"),
        ("include X if windows?", "A X"),
        ("if windows? then include X else include Y end", "A X"),
        ("on_load { include X }", "A Object"),
        ("def self.listed(all) = (include X if all); listed true", "A Object"),
        ("end; if old? then class A; include X; end", "A X"),
    ],
)
def test_a_mixin_that_is_not_sure_is_a_gap(cards_and_gaps, statement, order):
    found, gaps = cards_and_gaps(f"{MODULES}class A; {statement}; end\nclass B < A; end")
    assert (found["A"].mro[:2], set(gaps)) == (tuple(order.split()), {(2, "ancestry")})
    assert not found["B"].mro_complete


@pytest.mark.parametrize(("how", "complete"), [("include", False), ("extend", True)])
def test_a_module_from_a_gem_may_have_ancestors(cards, how, complete):
    assert cards(f"class A; {how} Sidekiq::Job; end")["A"].mro_complete is complete


def test_outside_classes_are_described(ruby):
    model = ruby("class A < KeyError; def a = raise(Rack::Oops); end")
    outside = {known.name: known for known in model.outside}
    assert (outside["KeyError"].bases, outside["KeyError"].error) == (("IndexError",), True)
    assert not outside["Rack::Oops"].mro_complete
    assert {name for name, known in outside.items() if known.root} == {
        "Object",
        "Kernel",
        "BasicObject",
    }
