import pytest


def test_class_new_assigned_to_a_constant_is_a_plain_class(cards):
    card = cards("Foo = Class.new(StandardError)")["Foo"]
    assert (card.kind, card.form, card.bases) == ("class", "class-new", ("StandardError",))
    assert (card.value, card.error, card.mro_complete) == (False, True, True)
    assert card.mro == ("Foo", "StandardError", "Exception", "Object", "Kernel", "BasicObject")


def test_it_is_named_through_its_module_and_listed_as_a_subclass(cards):
    found = cards("module Shop\n class Error < StandardError; end\n Foo = Class.new(Error)\nend")
    assert found["Shop::Error"].subclasses == ("Shop::Foo",)
    assert (found["Shop"].kind, found["Shop"].mro) == ("module", ("Shop",))


@pytest.mark.parametrize("block", ['do def message = "x" end', '{ def message = "x" }'])
def test_its_block_is_its_body(cards, block):
    (method,) = cards(f"Foo = Class.new(StandardError) {block}")["Foo"].methods
    assert (method.name, method.visibility, method.overrides) == ("message", "public", "Exception")


def test_its_block_is_no_scope_for_constants(cards):
    assert set(cards("module M\n A = Class.new do\n  B = Class.new\n end\nend")) == {
        "M",
        "M::A",
        "M::B",
    }


@pytest.mark.parametrize("source", ["A = Class.new", "class A; end", "class A < Object; end"])
def test_object_is_no_base(cards, source):
    card = cards(source)["A"]
    assert (card.bases, card.mro) == ((), ("A", "Object", "Kernel", "BasicObject"))


@pytest.mark.parametrize(
    "source",
    [
        "A = Class.new(pick_base)",
        "class A < Migration[7.0]; end",
        "Base = pick_base; class A < Base; end",
        "A = pick_base; class A; end",
    ],
)
def test_a_base_that_cannot_be_read_is_a_gap(cards_and_gaps, source):
    found, gaps = cards_and_gaps(source)
    assert (found["A"].bases, found["A"].mro_complete, gaps) == ((), False, [(1, "ancestry")])


def test_a_base_from_a_gem_keeps_its_name(cards):
    card = cards("class A < ActiveRecord::Base; end")["A"]
    assert (card.mro, card.mro_complete) == (("A", "ActiveRecord::Base"), False)


@pytest.mark.parametrize(
    "source",
    [
        "scratch = Class.new(StandardError)",
        "@scratch = Struct.new(:a)",
        "def make(name) = const_set(name, Class.new)",
        "class << self; class Hidden; end; end",
        "class owner::Hidden; end",
        "def make(name) = module_eval(<<~RUBY)\n  class #{name}; end\nRUBY",
    ],
)
def test_a_class_without_a_name_is_a_gap_and_no_card(cards_and_gaps, source):
    assert cards_and_gaps(source) == ({}, [(1, "no-card")])


@pytest.mark.parametrize(
    "statement",
    [
        "A ||= Class.new(KeyError)",
        "A = (::Class.new KeyError).freeze",
        "M::A = Class.new(KeyError)",
        "self::A = Class.new(KeyError)",
        "const_set(:A, Class.new(KeyError))",
        "A, n = Class.new(KeyError), 1",
        "Other = A = Class.new(KeyError)",
        "class A < Class.new(KeyError); end",
    ],
)
def test_other_spellings(cards, statement):
    found = cards(f"module M\n  {statement}\nend")
    assert (set(found), found["M::A"].bases) == ({"M", "M::A"}, ("KeyError",))


@pytest.mark.parametrize(
    ("source", "kind", "base"),
    [
        ("A = Data.define(:x, :y)", "data", "Data"),
        ("A = Struct.new(:x, :y, keyword_init: true)", "struct", "Struct"),
        ("A = Struct.new(*%i[x y])", "struct", "Struct"),
        ("class A < Data.define(:x, 'y'); end", "data", "Data"),
        ("class A < Struct.new('Named', :x, :y); end", "struct", "Struct"),
    ],
)
def test_data_and_struct_are_value_objects(cards, source, kind, base):
    card = cards(source)["A"]
    assert (card.kind, card.value, card.bases) == (kind, True, (base,))
    assert [field.name for field in card.fields] == ["x", "y"]


def test_a_subclass_of_a_record_inherits_its_fields(cards):
    card = cards("A = Data.define(:x)\nclass B < A; end")["B"]
    assert (card.value, [(f.name, f.origin) for f in card.fields]) == (True, [("x", "A")])


def test_fields_that_cannot_be_read_are_a_gap(cards_and_gaps):
    found, gaps = cards_and_gaps("A = Struct.new(:x, *MORE)")
    assert ([field.name for field in found["A"].fields], gaps) == (["x"], [(1, "members")])


def test_module_new_is_a_module(cards):
    found = cards("M = Module.new { def a; end }\nclass A; include M; end")
    assert (found["M"].kind, found["A"].mro[:2]) == ("module", ("A", "M"))


def test_a_shadowed_callee_declares_nothing(cards):
    found = cards("""
        module Ast
          Early = Struct.new(:a)
          class Struct; end
          class Class; end
          NODE = Class.new(:a)
          OTHER = Struct.new(:a)
          Real = ::Struct.new(:a)
          def self.build = Class.new(1)
        end
    """)
    assert set(found) == {"Ast", "Ast::Early", "Ast::Struct", "Ast::Class", "Ast::Real"}


def test_reopened_classes_merge_into_the_card_of_the_declaration(cards):
    found = cards(
        {
            "a_patch.rb": "class Till\n  def open; end\nend",
            "drawer.rb": "class Till\n  class Drawer; end\nend",
            "eval.rb": "Till.class_eval do\n  def count; end\nend\ndef Till.build; end",
            "till.rb": "# Takes money.\nclass Till < Hash\n  def close; end\nend",
        }
    )
    till = found["Till"]
    assert (till.path, till.line, till.summary) == ("lib/till.rb", 2, "Takes money.")
    assert (till.bases, till.other_paths) == (("Hash",), ("lib/a_patch.rb", "lib/eval.rb"))
    assert {method.name for method in till.methods} == {"open", "close", "count", "build"}


def test_a_reopened_core_class_keeps_its_ancestors(cards):
    found = cards("class String\n  def shout; end\nend\nclass Name < String; end")
    assert (found["String"].form, found["String"].mro[:2]) == (
        "reopening",
        ("String", "Comparable"),
    )
    assert [method.name for method in found["String"].methods] == ["shout"]
    assert found["String"].subclasses == ("Name",)


@pytest.mark.parametrize(
    ("head", "form"), [("", "class-statement"), ("require 'logger'", "reopening")]
)
def test_a_standard_library_class_is_reopened_only_where_it_is_required(cards, head, form):
    assert cards(f"{head}\nclass Logger; end")["Logger"].form == form


def test_the_other_branch_is_a_variant(cards):
    card = cards("""
        if RUBY_ENGINE == "jruby"
          class Lock < Monitor; def a; end; end
        else
          class Lock < Mutex; def b; end; end
        end
    """)["Lock"]
    assert (card.guard, card.bases) == ('RUBY_ENGINE == "jruby"', ("Monitor",))
    assert [method.name for method in card.methods] == ["a"]
    assert [(v.guard, v.bases, v.methods) for v in card.variants] == [
        ('!(RUBY_ENGINE == "jruby")', ("Mutex",), ("b",))
    ]


def test_two_superclasses_are_a_gap(cards_and_gaps):
    found, gaps = cards_and_gaps("class A < Hash; end\nclass A < Array; end")
    assert (found["A"].bases, gaps) == (("Hash",), [(2, "ancestry")])


@pytest.mark.parametrize(
    ("comment", "summary"),
    [
        ("# Takes money.", "Takes money."),
        ("# Takes\n# money. It is old.\n#\n# More.", "Takes money."),
        ("##\n# = Till\n#\n# Takes money, e.g. Euros.", "Takes money, e.g. Euros."),
        ("# frozen_string_literal: true", ""),
        ("# rubocop:disable Metrics\n# Takes money.\n# @api private", "Takes money."),
        ("#--\n# All rights reserved.\n#++\n# Takes money.", "Takes money."),
        ("=begin\nTakes money.\n=end", "Takes money."),
        ("# About the file.\n", ""),
        ("##\n# Takes money.\n", "Takes money."),
        ("x = 1 # About x.", ""),
    ],
)
def test_the_leading_comment_is_the_summary(cards, comment, summary):
    card = cards(f"{comment}\nclass Till; def a; end; end")["Till"]
    assert (card.summary, card.methods[0].summary) == (summary, "")
