"""What the specification cannot say: the records of modules, and trees of a great depth."""


def test_a_class_that_the_target_does_not_keep_is_listed_as_inactive(model_of):
    source = """
        import sys, typing
        if sys.platform == "win32":
            class Console: ...
        if typing.TYPE_CHECKING:
            class Hint: ...
        class Old: ...
        class Old: ...
    """
    (module,) = model_of({"a.py": source}).modules
    assert [(each.name, each.line, each.guard) for each in module.inactive] == [
        ("a.Console", 3, 'sys.platform == "win32"'),
        ("a.Hint", 5, "typing.TYPE_CHECKING"),
        ("a.Old", 6, "its name is bound again"),
    ]


def test_imports_are_marked_when_they_do_not_load(model_of):
    source = """
        from typing import TYPE_CHECKING
        from . import b, VALUE
        from django import db
        if TYPE_CHECKING:
            from .b import B
        def late():
            import p.b
    """
    model = model_of({"p/__init__.py": "VALUE = 1", "p/a.py": source, "p/b.py": "class B: ..."})
    module = next(module for module in model.modules if module.name == "p.a")
    assert [(i.name, i.path, i.type_only, i.in_function, i.members) for i in module.imports] == [
        ("typing", None, False, False, ("TYPE_CHECKING",)),
        ("p", "p/__init__.py", False, False, ()),
        ("p.b", "p/b.py", False, False, ()),
        ("django", None, False, False, ("db",)),
        ("p.b", "p/b.py", True, False, ()),
        ("p.b", "p/b.py", False, True, ()),
    ]
    assert module.parents == ("p/__init__.py",)


def test_a_deep_chain_resolves_from_its_far_end(model_of):
    depth = 1000
    files = {
        f"m{n:04}.py": f"from m{n + 1:04} import *\nclass C{n}(C{n + 1}): x{n}: int\nBase = Base"
        for n in range(depth)
    }
    files[f"m{depth}.py"] = f"class C{depth}(Exception): ...\nclass Base: ..."
    files["a.py"] = "from m0000 import Base, C0\nclass Top(C0, Base): ..."
    model = model_of(files)
    top = next(card for card in model.cards if card.name == "a.Top")
    assert (top.error, top.mro_complete, len(top.mro), model.gaps) == (True, True, depth + 6, ())
    assert top.bases == ("m0000.C0", f"m{depth}.Base")


def test_two_files_with_one_module_name_both_keep_their_cards(model_of):
    model = model_of({"pyproject.toml": "", "src/a.py": "class A: ...", "a.py": "class A: ..."})
    assert {card.path for card in model.cards} == {"a.py", "src/a.py"}
    assert len({card.id for card in model.cards}) == 2
