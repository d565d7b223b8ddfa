"""Source that is odd, broken or huge."""

import codecs

import pytest

AROUND = """\
module Shop
  class Till
    TEXT = <<HERE
end of the text
HERE
    def before; end
{}
  private
    def after; end
  end
  Jam = Class.new(StandardError)
end
"""


@pytest.mark.parametrize(
    ("statement", "line", "kept"),
    [
        ('    def a = raise Foo, "x"', 7, ["a"]),
        ('    def a(x = (1)) =\n      raise Foo,\n        "x"', 7, ["a"]),
        (
            "    def a\n      if x\n        y = = 1\n      else\n        z\n      end\n    end",
            9,
            ["a"],
        ),
        ("    def a(\n    end", 7, []),
        ("    TABLE = {\n      a: 1,,\n      b: 2,\n    }", 7, []),
        ("    what ) now", 7, []),
    ],
)
def test_a_statement_that_cannot_be_read_costs_only_itself(cards_and_gaps, statement, line, kept):
    found, gaps = cards_and_gaps(AROUND.format(statement))
    assert (set(found), gaps) == ({"Shop", "Shop::Till", "Shop::Jam"}, [(line, "lost-statement")])
    assert [method.name for method in found["Shop::Till"].methods] == ["before", *kept, "after"]
    assert found["Shop::Till"].methods[-1].visibility == "private"


def test_the_layout_need_not_be_indented(cards_and_gaps):
    found, gaps = cards_and_gaps("module M\nclass A\ndef a\nx = = 1\nend\nend\nclass B\nend\nend")
    assert (set(found), gaps) == ({"M", "M::A", "M::B"}, [(4, "lost-statement")])


@pytest.mark.parametrize("line", ["class A; {}; end", "A = Class.new do {} end"])
def test_a_class_on_one_line_survives_an_endless_method(cards_and_gaps, line):
    found, gaps = cards_and_gaps(line.format('def a = raise Foo, "x;"') + "\nclass B; end")
    assert (set(found), gaps) == ({"A", "B"}, [(1, "lost-statement")])


@pytest.mark.parametrize(
    "statement", ["    class Lost < < A\n    end", "    Lost = Class.new(A,,)"]
)
def test_a_loss_that_could_hide_a_class_makes_the_file_unreadable(cards_and_gaps, statement):
    found, gaps = cards_and_gaps(AROUND.format(statement))
    assert (set(found), gaps) == ({"Shop", "Shop::Till", "Shop::Jam"}, [(7, "unreadable")])


@pytest.mark.parametrize(
    "source",
    [
        b"\x7fELF\0\0\0",
        "class A\n  def a; end\n",
        AROUND.format("<<<<<<< HEAD\n    def a; end\n=======\n    def b; end\n>>>>>>> other"),
        "module A\n" * 2000 + "end\n" * 2000,
    ],
    ids=["binary", "cut short", "conflict", "nested past the limit"],
)
def test_what_is_no_ruby_is_unreadable(ruby, source):
    assert "unreadable" in {gap.kind for gap in ruby(source).gaps}


CLEAN = "# Café.\nclass Café\n  def größe; end\nend\n"


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(".", ".\0").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        f"# encoding: ibm850\n{CLEAN}".encode("cp850"),
        f"{CLEAN}__END__\nclass Data; end\0".encode(),
    ],
)
def test_the_encoding_does_not_matter(cards, data):
    (card,) = cards(data).values()
    assert (card.name, card.summary, card.methods[0].name) == ("Café", "Café.", "größe")


@pytest.mark.parametrize(
    "code",
    [
        "X = " + " + ".join(["Y"] * 9000),
        "X = y" + ".z" * 5000,
        "X = " + "[" * 3000 + "]" * 3000,
        "if a\n" + "elsif b\n" * 2000 + "end",
        "a do\n" * 2000 + "end\n" * 2000,
    ],
    ids=["terms", "calls", "brackets", "branches", "blocks"],
)
def test_long_and_deep_expressions(cards, code):
    assert set(cards(f"{code}\nclass A; end")) == {"A"}


@pytest.mark.parametrize("link", ["class C{} < C{}; end", "module C{}; include C{}; end"])
def test_a_chain_a_thousand_deep_that_starts_at_its_far_end(cards, link):
    found = cards("\n".join(link.format(n, n + 1) for n in range(1000)))
    assert found["C0"].mro == tuple(f"C{n}" for n in range(1001))


@pytest.mark.parametrize("base", ["Hash", "Rack::Request"])
def test_a_long_chain_of_aliases(cards, base):
    aliases = "".join(f"A{n + 1} = A{n}\n" for n in range(100))
    assert cards(f"A0 = {base}\n{aliases}class B < A100; end")["B"].bases == (base,)


@pytest.mark.parametrize(
    "source",
    [
        "class A < B; end; class B < A; end",
        "class A < A; end",
        "module A; include B; end; module B; include A; end",
        "X = Y; Y = X; class A < X; end",
        "class A < A::B; end; class A::B < A; end",
    ],
)
def test_a_cycle_is_a_gap(cards_and_gaps, source):
    found, gaps = cards_and_gaps(source)
    assert (found["A"].mro_complete, set(gaps)) == (False, {(1, "ancestry")})
