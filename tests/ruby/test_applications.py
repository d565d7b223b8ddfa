"""Packs, folders as namespaces, gems' classes, and what is called."""

import pytest

import extractor


def test_packs_components_and_engines_are_units(model_of):
    model = model_of(
        {
            "config.ru": "",
            "app/models/record.rb": "class Record; end",
            "billing/package.yml": "",
            "billing/app/models/bill.rb": "class Bill < Record; end",
            "components/mail/app/jobs/letter.rb": "class Letter < Bill; end",
            "engines/shop/shop.gemspec": "",
            "engines/shop/app/models/till.rb": "class Till < Letter; end",
            "components/button/app/index.js": "",
        }
    )
    paths = [unit.path for unit in model.units]
    assert paths == [".", "billing", "components/mail", "engines/shop"]
    till = next(card for card in model.cards if card.name == "Till")
    assert till.mro[:4] == ("Till", "Letter", "Bill", "Record")


def test_a_gemspec_is_read(tree):
    gemspec = """
        Gem::Specification.new do |s|
          s.name = "shop"
          s.summary = 'Sells.'
          s.add_dependency "rack", "~> 3"
          # s.add_dependency "old"
          s.add_development_dependency("rake")
        end
    """
    (unit,) = extractor.extract(tree({"a.gemspec": gemspec, "lib/a.rb": ""})).units
    assert (unit.distribution, unit.summary, unit.requirements_complete) == ("shop", "Sells.", True)
    assert [(r.name, r.extra) for r in unit.requirements] == [
        ("rack", None),
        ("rake", "development"),
    ]


def test_a_folder_declares_a_namespace(model_of):
    model = model_of(
        {
            "config.ru": "",
            "app/models/reports.rb": "module Reports; end",
            "app/models/api/reports/daily.rb": "module API; class Reports::Daily; end; end",
            "app/models/kiln.rb": "class Kiln; end",
            "app/jobs/kiln/heat.rb": "class Kiln::Heat; end",
        }
    )
    assert {card.name: card.kind for card in model.cards} == {
        "API": "module",
        "API::Reports::Daily": "class",
        "Kiln": "class",
        "Kiln::Heat": "class",
        "Reports": "module",
    }


@pytest.mark.parametrize(
    ("path", "source", "name", "is_own"),
    [
        (
            "shop/fix.rb",
            "require 'rack/lint'; module Rack; class Lint; end; end",
            "Rack::Lint",
            False,
        ),
        ("fix.rb", "module ActiveRecord; class Base; end; end", "ActiveRecord::Base", False),
        ("fix.rb", "class Devise::Mailer; def a; end; end", "Devise::Mailer", False),
        ("core_ext/money.rb", "class Money; def a; end; end", "Money", False),
        ("rack/shop.rb", "require 'rack'; module Rack; class Shop; end; end", "Rack::Shop", True),
        ("fix.rb", "require 'rack'; module Rack; class A < Hash; end; end", "Rack::A", True),
        ("shop.rb", "require 'shop/native'; module Shop; class A; end; end", "Shop::A", True),
    ],
)
def test_reopening_a_gems_class_does_not_define_it(cards, path, source, name, is_own):
    found = cards({path: source, "heir.rb": f"class Heir < {name}; end"})
    assert (found[name].form != "reopening", found["Heir"].mro_complete) == (is_own, is_own)


SHOP = """
    # The most.
    LIMIT = 3
    def helper; end
    module Shop
      class Base
        def initialize(name, size = 1, *rest, key:, flag: false, **more, &block); end
        def total; raise NotImplementedError; end
        def self.build = new("a", key: 1)
      end
      # A till. It rings.
      class Till < Base
        attr_accessor :open
        def total = super
        def ring(cart)
          sum = total + LIMIT
          self.open = sum
          cart.each { |item| item.price }
          helper
          puts Till.build, JSON.dump(cart)
        end
      end
    end
"""


def test_calls_on_self_and_on_constants_are_resolved(ruby):
    model = ruby(SHOP)
    assert [(call.caller, call.callee) for call in model.calls] == [
        ("Shop::Base.build", "Shop::Base"),
        ("Shop::Till.total", "Shop::Base.total"),
        ("Shop::Till.ring", "Shop::Till.total"),
        ("Shop::Till.ring", "Shop::Till.open="),
        ("Shop::Till.ring", "helper"),
        ("Shop::Till.ring", "Shop::Base.build"),
    ]
    assert (model.calls[0].positional, model.calls[0].keywords) == (1, ("key",))
    assert [call.callee for call in model.outside_calls] == ["Kernel.puts", "JSON.dump"]
    assert [call.name for call in model.unresolved_calls] == ["each", "price"]


def test_constants_parameters_and_constructors(ruby):
    model = ruby(SHOP)
    (limit,) = model.constants
    assert (limit.name, limit.value, limit.summary) == ("LIMIT", "3", "The most.")
    assert [use.name for use in limit.used_by] == ["Shop::Till"]
    _, base, till = model.cards
    assert [(p.name, p.kind, p.default) for p in till.constructor] == [
        ("name", "positional-only", None),
        ("size", "positional-only", "1"),
        ("rest", "var-positional", None),
        ("key", "keyword-only", None),
        ("flag", "keyword-only", "false"),
        ("more", "var-keyword", None),
    ]
    assert (till.doc, till.public_names) == ("A till. It rings.", ("Shop::Till",))
    assert [method.name for method in base.methods if method.not_implemented] == ["total"]


@pytest.mark.parametrize(
    ("more", "certain"),
    [
        ("", True),
        ("defined?(Shop::Gone)", False),
        ("require 'shop/native'", False),
        ("def Shop.const_missing(name); end", False),
        ("[1].each { |n| Shop.const_set(n, 1) }", False),
    ],
)
def test_a_constant_that_does_not_exist(ruby, more, certain):
    model = ruby(f"module Shop; HERE = 1; end; {more}; Shop::HERE; Shop::Gone; Gem::Other")
    assert {(m.owner, m.name, m.certain) for m in model.missing_names} == {
        ("Shop", "Gone", certain)
    }
