"""The types of what is not annotated. `check_sites` explains the comments."""

import pytest

HOST = """
from collections.abc import Callable
from typing import Generic, NamedTuple, Protocol, Self, TypeVar
T = TypeVar("T")
class Job:
    def start(self): ...
class Pot:
    def fire(self): ...
class Step:
    def run(self, job: Job): ...
class Shelf(Generic[T]):
    def top(self) -> T: ...
    def again(self) -> Self: ...
def register(callback: Callable[[Job], None]): ...
class Hook(Protocol):
    def __call__(self, job: Job): ...
def hook(callback: Hook): ...
HOOKS: list[Hook] = []
F = TypeVar("F", bound=Callable[[Job], None])
def on(event) -> Callable[[F], F]: ...
class Pair(NamedTuple):
    job: Job
    pot: Pot
def first(items: list[T]) -> T: ...
"""

CASES = {
    "from the method that it overrides, and on through attributes and helpers": """
        import host
        class Dip(host.Step):
            def run(self, work):
                work.start()  # -> host.Job.start
                work.gone  # -> !gone
                self.work = work
                _report(work)  # -> a._report
            def later(self):
                self.work.start()  # -> host.Job.start
        def _report(job):
            job.start()  # -> host.Job.start
        """,
    "from where the function is registered": """
        import host
        def note(job):
            job.start()  # -> host.Job.start
        host.register(note)  # -> host.register
        @host.register
        def decorated(job):
            job.start()  # -> host.Job.start
        """,
    "from callers, for certain only if all are in sight": """
        import host
        def public(job):
            job.gone  # -> !gone?
        def _private(job):
            job.gone  # -> !gone
        def _either(thing):
            thing.start()  # -> ?start
        def main(job: host.Job, pot: host.Pot):
            public(job), _private(job)  # -> a.public a._private
            _either(job), _either(pot)  # -> a._either a._either
        """,
    "results": """
        import host
        def make():
            job = host.Job()  # -> host.Job
            return job
        def pair():
            return make(), host.Pot()  # -> a.make host.Pot
        def each():
            yield host.Pot()  # -> host.Pot
        def main():
            make().start()  # -> a.make host.Job.start
            job, pot = pair()  # -> a.pair
            job.start(), pot.fire()  # -> host.Job.start host.Pot.fire
            for pot in each():  # -> a.each
                pot.fire()  # -> host.Pot.fire
        """,
    "type arguments and Self": """
        import host
        class Rack(host.Shelf[host.Pot]):
            def tilt(self): ...
        def main(shelf: host.Shelf[host.Job], rack: Rack, pots: list[host.Pot]):
            shelf.top().start()  # -> host.Shelf.top host.Job.start
            rack.top().fire()  # -> host.Shelf.top host.Pot.fire
            rack.again().tilt()  # -> host.Shelf.again a.Rack.tilt
            host.first(pots).fire()  # -> host.first host.Pot.fire
        """,
    "a subclass's constructor may store another type than its base declares": """
        import host
        class Rack(host.Shelf[host.Pot]): ...
        class Odd(Rack):
            def __init__(self, things): ...
            def look(self):
                self.top().start  # -> host.Shelf.top !start?
        """,
    "from where a lambda or an inner function is registered": """
        import host
        def main():
            host.register(lambda job: job.gone)  # -> host.register !gone
            print(lambda job: job.gone)
            def inner(job):
                job.lost  # -> !lost
            host.register(callback=inner)  # -> host.register
            def helper(pot):
                pot.fire()  # -> host.Pot.fire?
            helper(host.Pot())  # -> a.main.<locals>.helper host.Pot
        """,
    "from a protocol, a list of hooks, and a decorator that a call makes": """
        import host
        def by_protocol(job):
            job.gone  # -> !gone
        def by_list(job):
            job.lost  # -> !lost
        host.hook(by_protocol)  # -> host.hook
        host.HOOKS.append(by_list)
        @host.on("start")  # -> host.on
        def by_bound(job):
            job.left  # -> !left
        def maker():
            def add(callback: host.Hook): ...
            return add
        maker()(print)  # -> a.maker ?()
        @maker()  # -> a.maker
        def by_inner(job):
            job.start()  # -> host.Job.start
        """,
    "a method that returns self, and the parts of a named tuple": """
        import host
        class Rack:
            def again(self):
                return self
        def main(rack: Rack, pair: host.Pair):
            rack.again().gone  # -> a.Rack.again !gone
            job, pot = pair
            pot.fire()  # -> host.Pot.fire
        """,
    "a variable around an inner function hides a global one": """
        import host
        thing = host.Job()  # -> host.Job
        def main(thing):
            def get():
                return thing
            get().start()  # -> a.main.<locals>.get ?start
        """,
    "a framework's results": """
        from django.db import models
        class Check(models.Model):
            def ping(self): ...
        def view():
            Check.objects.get().ping()  # -> a.Check.ping
        """,
    "attributes that a constructor of the standard library sets": """
        import logging
        class Quiet(logging.Handler):
            def emit(self, record):
                self.level, self.filters
                self.levle  # -> !levle?
        """,
}


@pytest.mark.parametrize("source", CASES.values(), ids=CASES)
def test_each_line(check_sites, source):
    check_sites({"host.py": HOST, "a.py": source})


def test_a_hook_and_a_fixture_type_their_takers(check_sites):
    specs = """
        import pluggy, host
        hookspec = pluggy.HookspecMarker("pytest")
        @hookspec
        def pytest_begin(job: host.Job): ...
        """
    plugin = """
        import pytest, host
        def pytest_begin(job):
            job.start()  # -> host.Job.start
        @pytest.fixture
        def pot():
            yield host.Pot()  # -> host.Pot
        @pytest.fixture
        def fired(pot):
            pot.fire()  # -> host.Pot.fire
        """
    check_sites({"host.py": HOST, "specs.py": specs, "a.py": plugin})


def test_a_specification_without_annotations_is_typed_by_its_calls(check_sites):
    specs = """
        import pluggy, host
        hookspec, hookimpl = pluggy.HookspecMarker("kiln"), pluggy.HookimplMarker("kiln")
        @hookspec
        def kiln_begin(job): ...
        def run(manager):
            manager.hook.kiln_begin(job=host.Job())  # -> ?kiln_begin host.Job
        """
    plugin = """
        from specs import hookimpl
        @hookimpl
        def kiln_begin(job):
            job.start()  # -> host.Job.start?
        """
    check_sites({"host.py": HOST, "specs.py": specs, "a.py": plugin})


def test_the_inner_functions_of_many_bodies_keep_their_own_results(check_sites):
    body = """
def f{0}():
    def make():
        return host.{1}()  # -> host.{1}
    make().{2}()  # -> a.f{0}.<locals>.make host.{1}.{2}
"""
    kinds = [("Job", "start"), ("Pot", "fire"), ("Pot", "fire")] * 10
    source = "".join(body.format(number, *kind) for number, kind in enumerate(kinds))
    check_sites({"host.py": HOST, "a.py": f"import host{source}"})


def test_use_alone_only_suggests_a_class(model_of):
    host = "class App:\n  def route(self): ...\n  def teardown(self): ...\n"
    plugin = "import host\ndef init_app(app):\n  app.route()\n  app.teardown()\n"
    model = model_of({"host.py": host, "a.py": plugin})
    assert [(call.callee, call.certain) for call in model.calls] == [
        ("host.App.route", False),
        ("host.App.teardown", False),
    ]


SERVING = {
    "a comparison": "if name == 'old':\n    return 1\nraise AttributeError(name)",
    "a set": "if name in {'old', 'older'}:\n    return 1\nraise AttributeError(name)",
    "a table": "if name not in TABLE:\n    raise AttributeError(name)\nreturn TABLE[name]",
    "get": "if (v := TABLE.get(name)) is None:\n    raise AttributeError(name)\nreturn v",
    "try": "try:\n    return TABLE[name]\nexcept KeyError:\n    raise AttributeError(name)",
    "try, then more": "try:\n    v = TABLE[name]\nexcept LookupError:\n"
    "    raise AttributeError(name) from None\nprint()\nreturn v",
}


@pytest.mark.parametrize("body", SERVING.values(), ids=SERVING)
@pytest.mark.parametrize("is_class", [False, True])
def test_getattr_serves_its_names_and_no_other(model_of, body, is_class):
    head, indent = "def __getattr__(name):", "\n    "
    if is_class:
        head, indent = "class A:\n  def __getattr__(self, name):", "\n      "
    host = "TABLE = {'old': 1}\n" + indent.join([head, *body.split("\n")])
    owner = "host.A()" if is_class else "host"
    model = model_of({"host.py": host, "a.py": f"import host\n{owner}.old\n{owner}.gone"})
    assert [(each.name, each.certain) for each in model.missing_names] == [("gone", True)]


@pytest.mark.parametrize("body", [*SERVING.values()][2:], ids=[*SERVING][2:])
def test_a_table_that_is_filled_later_may_serve_anything(model_of, body):
    host = "TABLE = {'old': 1}\ndef add(name):\n    TABLE[name] = 2\n"
    host += "\n    ".join(["def __getattr__(name):", *body.split("\n")])
    model = model_of({"host.py": host, "a.py": "import host\nhost.added"})
    assert not any(each.certain for each in model.missing_names)


def test_an_entry_of_sys_modules_is_a_module(model_of):
    files = {
        "p/__init__.py": "import sys\nfrom p import new\nsys.modules['p.old'] = new",
        "p/new.py": "def f(): ...",
        "a.py": "from p.old import f\nf()",
    }
    model = model_of(files)
    assert [call.callee for call in model.calls] == ["p.new.f"]
    assert not any(each.raises for each in model.missing_names)


@pytest.mark.parametrize("line", [f"sys.modules[__name__]{a} = X" for a in ("", ".__class__")])
def test_a_module_in_disguise_may_have_any_name(model_of, line):
    assert not model_of({"a.py": f"import sys\nclass X: ...\n{line}"}).modules[0].names_complete


def test_a_module_has_no_version_and_nothing_for_checkers_unless_it_binds_them(check_sites):
    host = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import json"
    user = """
        import host
        host.__name__, host.__dict__, host.__class__
        host.__version__  # -> !__version__
        host.json  # -> !json
        """
    check_sites({"host.py": host, "a.py": user})


@pytest.mark.parametrize(("category", "notice"), [("FutureWarning", "Old"), ("UserWarning", None)])
def test_a_helper_that_warns_of_a_deprecation_passes_that_on(model_of, category, notice):
    source = f"import warnings\ndef _warn(text):\n    warnings.warn(text, {category})\n"
    functions = model_of({"a.py": source + "def pay():\n    _warn('Old')"}).functions
    assert functions[-1].deprecated == notice


def test_a_proxy_has_the_members_of_both(check_sites):
    source = """
        import host
        class Proxy:
            def current(self): ...
            def __getattr__(self, name): ...
        job: host.Job = Proxy()  # -> a.Proxy
        def main():
            job.start()  # -> host.Job.start
            job.current()  # -> a.Proxy.current
        """
    check_sites({"host.py": HOST, "a.py": source})


def test_a_loader_makes_a_use_or_a_gap(model_of):
    loading = """
        import importlib
        def get_class(module, name):
            return getattr(importlib.import_module("shop." + module), name)
        """
    user = """
        from shop.loading import get_class
        View = get_class("views", "View")
        def pick(name):
            return get_class("views", name)
        Page = get_class("views", "Page")
        """
    model = model_of(
        {
            "shop/__init__.py": "",
            "shop/loading.py": loading,
            "shop/views.py": "class View: ...",
            "shop/urls.py": user,
        }
    )
    assert "shop.urls" in [use.name for use in model.cards[0].used_by]
    assert [(gap.path, gap.line) for gap in model.gaps if gap.kind == "loader"] == [
        ("shop/urls.py", 4),
        ("shop/urls.py", 5),
    ]
    lacked = [(each.owner, each.name, each.certain) for each in model.missing_names]
    assert lacked == [("shop.views", "Page", False)]


def test_a_class_from_a_loader_can_be_a_base(model_of):
    loading = """
        import importlib
        def get_classes(label, names):
            app = find_app(label)
            return [getattr(importlib.import_module(app + label), name) for name in names]
        def get_class(label, name):
            return get_classes(label, [name])[0]
        """
    user = """
        from shop.loading import get_class, get_classes
        View = get_class("basket.views", "View")
        Form, Page = get_classes("basket.views", ["Form", "Page"])
        class Mine(View, Page): ...
        """
    model = model_of(
        {
            "shop/__init__.py": "",
            "shop/loading.py": loading,
            "shop/basket/__init__.py": "",
            "shop/basket/views.py": "class View: ...\nclass Form: ...\nclass Page: ...",
            "shop/mine.py": user,
        }
    )
    assert model.cards[-1].bases == ("shop.basket.views.View", "shop.basket.views.Page")
