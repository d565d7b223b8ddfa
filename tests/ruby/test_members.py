import pytest


@pytest.fixture
def methods(cards):
    """`.name` for a method of the class itself, and the visibility unless it is public."""

    def listed(body, keyword="class"):
        return [
            f"{m.visibility} {'.' * ('class' in m.sorts)}{m.name}".removeprefix("public ")
            for m in cards(f"{keyword} A\n{body}\nend")["A"].methods
        ]

    return listed


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("def a; end; private; def b; end; public; def c; end", "a, private b, c"),
        ("protected()\ndef a; end", "protected a"),
        ("private def a; end; def b; end", "private a, b"),
        ("private memoize def a; end", "private a"),
        ("def a; end; def b; end; private :a, 'b'", "private a, private b"),
        ("def a; end; def b; end; private [:a]; protected(*%i[b])", "private a, protected b"),
        ("def a; end; send(:private, :a)", "private a"),
        ("private; def a; end; public :a", "a"),
        ("private; end; class A; def a; end", "a"),
        ("def initialize; end; def initialized; end", "private initialize, initialized"),
        ("attr_reader :a, :b; attr_writer :c; attr_accessor :d; attr :e", "a, b, c=, d, d=, e"),
        ("private; attr_reader :a", "private a"),
        ("private attr_accessor :a", "private a, private a="),
        ("private; def self.a; end; def A.b; end", ".a, .b"),
        ("def self.a; end; private_class_method :a", "private .a"),
        ("private_class_method def self.a; end", "private .a"),
        ("class << self; attr :a; private; def b; end; end; def c; end", ".a, private .b, c"),
        ("def a; end; def self.a; end", "a, .a"),
        ("private def a; end; alias b a; public :a", "a, private b"),
        ("protected def a; end; alias_method :b, :a", "protected a, protected b"),
        ("def a; end; private; alias :b :a", "a, b"),
        ("def a; end; private alias_method :b, :a", "a, private b"),
        ("alias $new $old", ""),
        ("private; define_method(:a) { }; define_singleton_method(:b) { }", "private a, .b"),
        ("def a; end; def b; end; undef a; remove_method :b", ""),
        ("def a; def b; end; end; class << Object.new; def c; end; end", "a"),
        ("def ==(o) end; def []=(k, v) end; def -@; end", "==, []=, -@"),
        ("extend Forwardable; def_delegators :@x, :a, :b; def_delegator :@x, :c, :d", "a, b, d"),
    ],
)  # fmt: skip
def test_methods_and_their_visibility(methods, body, expected):
    assert ", ".join(methods(body)) == expected


@pytest.mark.parametrize("body", ["module_function; def a; end", "def a; end; module_function :a"])
def test_a_module_function_is_two_methods(methods, body):
    assert methods(body, "module") == ["private a", ".a"]


@pytest.mark.parametrize(
    "body",
    [
        "NAMES.each { |name| define_method(name) { } }",
        "attr_reader(*NAMES)",
        "class_eval 'def a; end'",
        "on_load do def a; end end",
    ],
)
def test_methods_that_cannot_be_read_are_a_gap(cards_and_gaps, body):
    found, gaps = cards_and_gaps(f"class A\n{body}\nend")
    assert (found["A"].methods, gaps) == ((), [(2, "members")])


def test_a_signature_is_one_line_without_comments(cards):
    source = "class A\n  def a x, # first\n    y = [1, # one\n 2], *z, k:, &b\n  end\nend"
    assert cards(source)["A"].methods[0].signature == "(x, y = [1, 2], *z, k:, &b)"


def test_overrides_names_the_nearest_ancestor(cards):
    found = cards("""
        module Loud; def a; end; def make; end; end
        class Base; extend Loud; def a; end; def b; end; def self.c; end; end
        class A < Base
          include Loud
          def a; end; def b; end; def c; end; def to_s; end; def self.c; end; def self.make; end
        end
    """)
    overridden = [method.overrides for method in found["A"].methods]
    assert overridden == ["Loud", "Base", None, None, "Base", "Loud"]


def test_a_method_that_only_raises_not_implemented_is_abstract(cards):
    found = cards("""
        class Base
          def a = raise(NotImplementedError)
          def b; raise NotImplementedError, "b"; end
          def c; raise NotImplementedError if odd?; end
        end
        class A < Base; def a; end; end
    """)
    assert (found["Base"].flags, found["Base"].to_implement) == (("abstract",), ("a", "b"))
    assert (found["A"].flags, found["A"].to_implement) == ((), ("b",))


def test_constants_and_variables_are_attributes(cards):
    found = cards("""
        class A
          LIMIT = 3
          DOUBLE = ->(x) { x * 2 }
          SECRET = "x".freeze
          class Hidden; end
          private_constant :SECRET, :Hidden
          @@count = 0
          def self.cache = @cache ||= {}
          def initialize; @till = Hidden.new; @a, @b = pair; end
        end
    """)
    assert found["A::Hidden"].visibility == "private"
    assert [
        (a.name, a.scope, a.visibility, a.type or a.default) for a in found["A"].attributes
    ] == [
        ("LIMIT", "class", "public", "3"),
        ("DOUBLE", "class", "public", "->(x) { ... }"),
        ("SECRET", "class", "private", '"x"'),
        ("@@count", "class", "private", None),
        ("@cache", "class", "private", None),
        ("@till", "instance", "private", "Hidden"),
        ("@a", "instance", "private", None),
        ("@b", "instance", "private", None),
    ]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Till.new", ["constructs Till"]),
        ("@till = Till.new", ["holds Till", "constructs Till"]),
        ("Till.open", ["refers Till"]),
        ("x.is_a?(Till)", ["refers Till"]),
        ('"#{Till::LIMIT}"', ["refers Till::LIMIT", "refers Till"]),
        ("raise Jam, 'x'", ["raises Jam"]),
        ("fail Jam.new(Till)", ["raises Jam", "refers Till"]),
        ("raise 'x'", ["raises RuntimeError"]),
        ("x; rescue Jam, Timeout::Error", ["catches Jam", "catches Timeout::Error"]),
        ("x; rescue => e", ["catches StandardError"]),
        ("x rescue nil", ["catches StandardError"]),
        ("String.new; A.build; Till(1); x.Till; x::Till", []),
    ],
)
def test_uses(cards, code, expected):
    found = cards(
        f"class Till; LIMIT = 1; end; Jam = Class.new(IOError)\nclass A; def a; {code}; end; end"
    )
    assert [f"{use.kind} {use.name}" for use in found["A"].uses] == expected


def test_a_use_has_its_place_on_both_sides(ruby):
    model = ruby("class Till; end\nclass A\n  def a = Till.new\nend\ndef main = A.new")
    a, till = model.cards
    assert [(use.name, use.via, use.line) for use in till.used_by] == [("A", "a", 3)]
    assert [(use.id, use.via) for use in model.modules[0].uses] == [(a.id, "main")]
    assert model.modules[0].functions == ("main",)
