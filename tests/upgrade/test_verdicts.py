"""Who is a user, and what its verdict is."""

import pytest

SIDES = "--from", "env", "--to", "next"
RENAMED = [
    f"class Kiln:\n  {name} = 1\n  def show(self): return self.{name}"
    for name in ("label", "title")
]
ABSTRACT = [
    f"import abc\nclass Kiln(abc.ABC):\n  {body}"
    for body in ("pass", "@abc.abstractmethod\n  def fire(self): ...")
]


@pytest.fixture
def kiln(dist):
    """`warm` and `_stoke` go, and `cool` comes to warn."""
    old = "def warm(): ...\ndef cool(): ...\ndef fire(): ...\ndef _stoke(): ..."
    new = """
        import warnings
        def cool():
            warnings.warn("Use fire.", DeprecationWarning)
        def fire(): ...
        """
    return {
        **dist("env", "kiln 1.0", {"kiln/__init__.py": old}),
        **dist("next", "kiln 2.0", {"kiln/__init__.py": new}),
    }


def places(user):
    return [(site["path"], site["line"], site["level"], site["when"]) for site in user["sites"]]


def test_each_user_gets_one_verdict_and_nothing_runs(upgrade, dist, kiln, tmp_path):
    ran = tmp_path / "ran"
    done = upgrade(
        {
            **kiln,
            **dist("env", "gloss 1.0", {"gloss.py": "from kiln import warm"}, ["kiln<2"]),
            **dist("env", "matte 1.0", {"matte.py": "import kiln\nkiln.cool()"}, ["kiln>=1"]),
            **dist("env", "odd 1.0", {"odd.py": "import kiln\nprint 'old'"}),
            **dist("env", "plain 1.0", {"plain.py": f"import kiln\nopen({str(ran)!r}, 'w')"}),
            **dist("env", "apart 1.0", {"apart.py": "import os"}),
            "app/till.py": "import kiln\nkiln.fire()",
        },
        *SIDES,
    )
    assert done.verdicts == {
        "gloss": "broken",
        "odd": "not-judged",
        "matte": "deprecated",
        "plain": "fine",
        "till": "fine",
    }
    assert (done.code, done.report["breaks"], ran.exists()) == (1, ["gloss"], False)
    assert [name for name, user in done.users.items() if not user["admits"]] == ["gloss"]
    assert done.users["matte"]["sites"][0]["offers"] == "The host says: Use fire."
    assert done.report["replaced"] == [{"name": "kiln", "old": "1.0", "new": "2.0"}]


def test_a_failure_is_followed_through_other_distributions(upgrade, dist, kiln):
    lazy = "import kiln\ndef heat():\n kiln.warm()\ndef start():\n heat()\ndef idle(): ..."
    done = upgrade(
        {
            **kiln,
            **dist(
                "env", "a 1", {"a/__init__.py": "import a.x", "a/x.py": "from kiln import warm"}
            ),
            **dist("env", "b 1", {"b.py": "import a"}),
            **dist("env", "c 1", {"c.py": "def go():\n import b"}),
            **dist("env", "tries 1", {"tries.py": "try:\n import a\nexcept ImportError:\n a = 0"}),
            **dist("env", "lazy 1", {"lazy.py": lazy}),
            **dist("env", "caller 1", {"caller.py": "import lazy\nlazy.start()"}),
            **dist("env", "spared 1", {"spared.py": "import lazy\nlazy.idle()"}),
        },
        *SIDES,
    )
    assert done.report["breaks"] == ["a", "b", "c", "caller", "lazy"]
    assert (done.verdicts["tries"], done.verdicts["spared"]) == ("may-break", "fine")
    assert places(done.users["c"]) == [("c.py", 2, "broken", "call")]
    chain = done.users["c"]["sites"][0]["chain"]
    assert [(step["user"], step["path"]) for step in chain] == [
        ("b", "b.py"),
        ("a", "a/__init__.py"),
        ("a", "a/x.py"),
    ]
    assert chain[-1]["message"] == "kiln has no warm"
    assert places(done.users["caller"]) == [("caller.py", 2, "broken", "import")]


def test_a_site_says_when_it_fails_and_whether_its_module_is_needed(upgrade, dist, kiln):
    sources = {
        "gloss/__init__.py": "import kiln\ndef go():\n kiln._stoke()\nclass A:\n b = kiln.warm",
        "gloss/hook.py": "import kiln\n@kiln.warm\ndef hook():\n pass",
        "gloss/corner.py": "from kiln import warm",
        "gloss/cloud.py": "import absent\nfrom kiln import warm",
        "gloss/tests/test_it.py": "from kiln import warm",
    }
    files = dist("env", "gloss 1", sources, ["kiln"], "[kiln]\nhook = gloss.hook")
    sites = upgrade({**kiln, **files}, *SIDES).users["gloss"]["sites"]
    assert [(s["path"], s["level"], s["when"], s["optional"], s["private"]) for s in sites] == [
        ("gloss/__init__.py", "broken", "import", False, False),
        ("gloss/hook.py", "broken", "import", False, False),
        ("gloss/__init__.py", "broken", "call", False, True),
        ("gloss/corner.py", "broken", "import", True, False),
        ("gloss/cloud.py", "may-break", "import", True, False),
    ]


def test_only_new_problems_of_users_count(judge):
    old = {"kiln/__init__.py": "def fire(): ...", "kiln/own.py": "from kiln import fire"}
    new = {"kiln/__init__.py": "def heat(): ...", "kiln/own.py": "from kiln import fire"}
    assert judge(old, new, "import kiln.own\ndef go():\n kiln.never()")["verdict"] == "fine"


def test_a_member_that_was_never_declared_is_not_lost_when_a_type_becomes_known(judge):
    old = "class Pot: ...\ndef take(shelf):\n return shelf[0]"
    new = "class Pot: ...\ndef take(shelf) -> Pot:\n return shelf[0]"
    assert judge(old, new, "import kiln\ndef go(s):\n kiln.take(s).lid")["verdict"] == "fine"


def test_an_equal_version_changes_nothing(upgrade, dist, kiln):
    same = dist("same", "kiln 1.0.0", {"kiln/__init__.py": ""})
    files = {**kiln, **same, "app/a.py": "from kiln import warm"}
    done = upgrade(files, "--from", "env", "--to", "same", "--format", "text")
    assert (done.code, done.out) == (0, "Nothing changes: these versions are there already.\n")


@pytest.mark.parametrize(("name", "code"), [("Gloss", 0), ("kiln.warm", 0), ("kiln.fire", 1)])
def test_what_is_accepted_is_listed_and_fails_nothing(upgrade, dist, kiln, name, code):
    config = f'[[accept]]\nname = "{name}"\nreason = "Known."'
    gloss = dist("env", "gloss 1", {"gloss.py": "from kiln import warm"})
    done = upgrade({**kiln, **gloss, "app/system-model.toml": config}, *SIDES)
    assert (done.code, done.verdicts) == (code, {"gloss": "broken"})


def test_what_cannot_be_read_is_not_judged(judge):
    host = {"kiln/__init__.py": "", "kiln/core.py": "def fire(): ..."}
    plugin = "from kiln.core import fire"
    compiled = {"kiln/__init__.py": "", "kiln/core.abi3.so": ""}
    assert judge(host, {**host, "kiln/core.py": "class ("}, plugin)["verdict"] == "not-judged"
    assert judge(host, compiled, plugin)["verdict"] == "not-judged"
    assert judge(host, host, {"glaze.abi3.so": ""})["verdict"] == "not-judged"


def test_a_compiled_module_is_read_from_its_stub(judge):
    def host(stub):
        return {"kiln/__init__.py": "", "kiln/core.abi3.so": "", "kiln/core.pyi": stub}

    plugin = "from kiln.core import fire\nfire(1)"
    assert judge(host("def fire(a): ..."), host("def fire(): ..."), plugin)["verdict"] == "broken"


POT = "class FiringPlan:\n steps = 1\n {}\nclass Other:\n level = 1"


@pytest.mark.parametrize(
    ("plugin", "verdict"),
    [
        ("def go(firing_plan):\n firing_plan.steps, firing_plan.level", "broken"),
        ("def go(it):\n it.level\ngo(kiln.FiringPlan())", "broken"),
        ("def go(it):\n it.level", "fine"),
        ("def go(firing_plan):\n firing_plan.other, firing_plan.level", "fine"),
        ("def go(it: kiln.FiringPlan):\n it.level = 2", "may-break"),
    ],
)
def test_an_object_of_no_declared_type_is_judged_by_the_evidence(judge, plugin, verdict):
    user = judge(POT.format("level = 1"), POT.format("pass"), f"import kiln\n{plugin}")
    assert user["verdict"] == verdict


@pytest.mark.parametrize(("parameters", "verdict"), [("heat", "broken"), ("*a, **k", "fine")])
def test_a_function_in_the_place_of_a_method_has_to_take_its_calls(judge, parameters, verdict):
    host = "class Kiln:\n def run(self):\n  self.fire({0}=1)\n def fire(self, {0}): ..."
    plugin = f"import kiln\ndef mine(self, {parameters}): ...\nkiln.Kiln.fire = mine"
    assert judge(host.format("heat"), host.format("level"), plugin)["verdict"] == verdict


def test_a_mark_that_the_host_no_longer_leaves_is_missed(judge):
    old, new = "def hook(f):\n f._kiln_hook = 1\n return f", "def hook(f):\n return f"
    plugin = "import kiln\ndef order(f):\n return kiln.hook(f)._kiln_hook"
    assert judge(old, new, plugin)["verdict"] == "broken"
    assert judge(old, old + "\nX = 1", plugin)["verdict"] == "fine"
    guarded = "import kiln\nif kiln.VERSION:\n X = 1\nelse:\n def order(f):\n  f._kiln_hook"
    assert judge(old, new, guarded)["verdict"] == "fine"


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("call", ["size()", "super().size()", "self.size()"])
def test_a_longer_result_breaks_a_plugin_that_unpacks_it(judge, call):
    host = "def size():\n return {0}\nclass Kiln:\n def size(self):\n  return {0}"
    plugin = f"from kiln import Kiln, size\nclass Mine(Kiln):\n def go(self):\n  a, b = {call}"
    user = judge(host.format("1, 2"), host.format("1, 2, 3"), plugin)
    assert [(site["line"], site["level"]) for site in user["sites"]] == [(4, "broken")]


@pytest.mark.usefixtures("either_size")
def test_a_member_that_a_plugin_gets_only_through_a_result_is_missed(judge):
    host = "class _Shelf:\n def {}(self): ...\ndef shelf():\n return _Shelf()"
    plugin = "import kiln\ndef go():\n kiln.shelf().take()"
    user = judge(host.format("take"), host.format("fetch"), plugin)
    assert [(site["line"], site["level"]) for site in user["sites"]] == [(3, "broken")]


@pytest.mark.usefixtures("either_size")
def test_the_calls_and_events_by_which_a_host_reaches_a_plugin_are_seen(judge):
    host = """
        class Kiln:
            def run(self):
                if self.fire({0}):
                    self.tell("fired", {0})
            def fire(self, *given): ...
            def on(self, event, listener):
                self.listeners[event].append(listener)
            def tell(self, event, *given):
                for listener in self.listeners[event]:
                    listener(*given)
        """
    plugin = """
        import kiln
        class Mine(kiln.Kiln):
            def fire(self, heat): ...
        def heard(heat): ...
        kiln.Kiln().on("fired", heard)
        """
    user = judge(host.format("1"), host.format("1, 2"), plugin)
    assert [(site["line"], site["level"]) for site in user["sites"]] == [
        (3, "broken"),
        (5, "broken"),
    ]


def test_django_refuses_an_option_that_it_no_longer_lists(upgrade, dist):
    def django(*names):
        return {
            "django/__init__.py": "",
            "django/db/__init__.py": "",
            "django/db/models/__init__.py": "from . import options\nfrom .base import Model",
            "django/db/models/base.py": "class Model: ...",
            "django/db/models/options.py": f"DEFAULT_NAMES = {names}",
        }

    model = "from django.db import models\nclass Tag(models.Model):\n class Meta:\n  order = 1"
    files = {
        **dist("env", "django 1", django("order", "abstract")),
        **dist("next", "django 2", django("abstract")),
        "app/models.py": model,
    }
    assert places(upgrade(files, *SIDES).users["models"]) == [("models.py", 4, "broken", "import")]


@pytest.mark.parametrize(
    ("old", "new", "offer"),
    [
        ("def warm(): ...", {"kiln/new.py": "def warm(): ..."}, "There is now kiln.new.warm."),
        ("from oven import warm", {}, "It came from oven."),
        ("def warm():\n 'A.\\n\\n.. deprecated:: Use it.'", {}, "The old release said: Use it."),
        ("def warm():\n 'A.\\n\\n.. deprecated:: 3.6'", {}, None),
        ("def warm(): ...", {"kiln/__init__.py": "def warm(a): ..."}, "Now: warm(a)"),
    ],
)
def test_a_cause_has_what_the_host_offers_now(judge, old, new, offer):
    user = judge(old, {"kiln/__init__.py": "", **new}, "from kiln import warm\nwarm()")
    assert user["sites"][0]["offers"] == offer


@pytest.mark.parametrize(
    ("module", "cause", "offer"),
    [
        ("from kiln.pots import *", "kiln.core.pots is gone", "It came from kiln.pots."),
        ("from kiln.pots import Pot, lid", "kiln.core.pots is gone", "It came from kiln.pots."),
        ("class Pot: ...", "kiln.core is gone", None),
    ],
)
def test_a_module_of_a_lost_package_is_told_once(judge, module, cause, offer):
    kept = {
        "kiln/__init__.py": "",
        "kiln/pots/__init__.py": "class Pot: ...",
        "kiln/pots/lid.py": "",
    }
    old = {**kept, "kiln/core/__init__.py": "", "kiln/core/pots.py": module}
    [site] = judge(old, kept, "from kiln.core.pots import Pot")["sites"]
    assert (site["cause"], site["offers"]) == (cause, offer)


@pytest.mark.parametrize(
    ("namesake", "offer"),
    [
        ("kiln/shop/tools.py", "There is now kiln.shop.tools."),
        ("kiln/tests/tools.py", None),
        ("sample/tools.py", None),
    ],
)
def test_a_lost_module_has_no_successor_in_tests_or_other_packages(judge, namesake, offer):
    old = {"kiln/__init__.py": "", "kiln/tools.py": "def warm(): ..."}
    [site] = judge(old, {"kiln/__init__.py": "", namesake: ""}, "import kiln.tools")["sites"]
    assert site["offers"] == offer


def test_a_lost_reexport_is_told_with_the_place_of_its_definition(judge):
    new = {"kiln/__init__.py": "from . import heat", "kiln/heat.py": "def warm(): ..."}
    old = {**new, "kiln/__init__.py": "from .heat import warm"}
    [site] = judge(old, new, "from kiln import warm")["sites"]
    assert (site["cause"], site["offers"]) == (
        "kiln.warm is gone",
        "It is still at kiln.heat.warm.",
    )


def test_a_deprecated_class_module_or_parameter_is_told(judge):
    old = "class Pot:\n def __init__(self): ...\ndef fire(heat=None, level=None): ..."
    new = """
        import warnings
        class Pot:
            def __init__(self):
                warnings.warn("No pots.", DeprecationWarning)
        def fire(heat=None, level=None):
            if heat is not None:
                warnings.warn("No heat.", DeprecationWarning)
        """
    module = "import warnings\nwarnings.warn('No ' + 'tiles.', DeprecationWarning)"
    user = judge(
        {"kiln/__init__.py": old, "kiln/tiles.py": ""},
        {"kiln/__init__.py": new, "kiln/tiles.py": module},
        "import kiln.tiles\nkiln.Pot()\nkiln.fire(heat=1)\nkiln.fire(level=1)\nkiln.fire(1)"
        "\nclass Jug(kiln.Pot): ...",
    )
    assert [(s["line"], s["offers"].removeprefix("The host says: ")) for s in user["sites"]] == [
        (1, "No tiles."),
        (2, "No pots."),
        (3, "No heat."),
        (5, "No heat."),
        (6, "No pots."),
    ]


def test_a_class_that_tells_a_decorator_its_own_name_is_still_a_base(judge):
    new = {
        "kiln/__init__.py": "from kiln.pots import Pot",
        "kiln/pots.py": """
            from importlib import import_module
            def known_as(*given, path=None):
                def decorate(cls):
                    def home(self):
                        return import_module(path)
                    return cls
                return decorate if not given else decorate(*given)
            @known_as(path="kiln.Pot")
            class Pot:
                def fire(self): ...
            """,
    }
    plugin = "from kiln import Pot\nclass Mine(Pot):\n def go(self):\n  self.fire()"
    assert judge("class Pot:\n def fire(self): ...", new, plugin)["verdict"] == "fine"


def test_a_lambda_runs_when_it_is_called(judge):
    plugin = "import kiln\nSTEPS = {\n 1: lambda: (\n  kiln.warm()\n )\n}\nFIRST = kiln.warm"
    sites = judge("def warm(): ...", "", plugin)["sites"]
    assert [(site["line"], site["when"]) for site in sites] == [(7, "import"), (4, "call")]


@pytest.mark.parametrize(
    ("statement", "when"),
    [
        ("X = kiln.warm(key=lambda: kiln.cool())", "import"),
        ("X = kiln.cool(key=lambda: kiln.warm())", "call"),
        ("X = [lambda: 'é', kiln.warm]", "import"),
        ("X = lambda heat=kiln.warm(): heat", "import"),
        ("class Pot:\n X = kiln.warm(\n  lambda: 1,\n )", "import"),
        ("X = kiln.warm()  # no lambda", "import"),
    ],
)
def test_what_stands_beside_a_lambda_runs_on_import(judge, statement, when):
    cool = "def cool(key=None): ..."
    [site] = judge(f"{cool}\ndef warm(key=None): ...", cool, f"import kiln\n{statement}")["sites"]
    assert site["when"] == when


@pytest.mark.parametrize(
    ("old", "new", "plugin", "use", "verdict"),
    [
        (*RENAMED, "class Glaze(kiln.Kiln):\n  label = 2", "glaze.Glaze()", "fine"),
        (*ABSTRACT, "class Glaze(kiln.Kiln): ...", "", "fine"),
        (*ABSTRACT, "class Glaze(kiln.Kiln): ...", "glaze.Glaze()", "broken"),
        ("def warm(): ...", "", "if __name__ == '__main__':\n  kiln.warm()", "", "fine"),
    ],
)
def test_what_fails_later_fails_no_import(upgrade, dist, old, new, plugin, use, verdict):
    files = {
        **dist("env", "kiln 1.0", {"kiln.py": old}),
        **dist("next", "kiln 2.0", {"kiln.py": new}),
        **dist("env", "glaze 1.0", {"glaze.py": f"import kiln\n{plugin}"}, ["kiln"]),
        "app/till.py": f"import glaze\n{use}",
    }
    done = upgrade(files, *SIDES)
    assert done.verdicts == {"glaze": "broken", "till": verdict}
    assert done.users["glaze"]["sites"][0]["when"] == "call"


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize(
    "factory",
    [
        "@classmethod\n def made(cls): return cls(1, b=2)",
        "@classmethod\n def made(cls) -> 'File': return cls(1, b=2)",
        "def copy(self): return self.__class__(1, b=2)",
        "def copy(self): return type(self)(1, b=2)",
        "def made(self, kind: 'type[File]'): return kind(1, b=2)",
        "kind: 'type[File]'\n def made(self): return self.kind(1, b=2)",
        "def kind(self) -> 'type[File]': ...\n def made(self): return self.kind()(1, b=2)",
        "def copy(self):\n  kind = type(self)\n  return kind(1, b=2)",
        "def copy(self):\n  kind = self.__class__\n  return kind(1, b=2)",
    ],
)
def test_a_new_factory_only_may_meet_a_subclass(judge, factory):
    old = "class File:\n def __init__(self, a): ..."
    new = f"class File:\n def __init__(self, a, b=1): ...\n {factory}"
    plugin = "import kiln\nclass Own(kiln.File):\n  def __init__(self, a): ..."
    assert judge(old, new, plugin)["verdict"] == "may-break"


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("returns", ["", " -> int"])
def test_a_hook_is_seen_to_be_called_where_a_variable_has_its_name(judge, returns):
    host = "class Kiln:\n def heat(self{0}): ...\n def fire(self){1}:\n  heat = self.heat({2})"
    plugin = "import kiln\nclass Own(kiln.Kiln):\n def heat(self): ..."
    user = judge(host.format("", returns, ""), host.format(", to=0", returns, "9"), plugin)
    assert user["verdict"] == "broken"


@pytest.mark.usefixtures("either_size")
def test_a_hook_that_comes_to_be_left_to_subclasses_may_break_them(judge):
    host = "class Kiln:\n def fire(self): self.heat()\n def heat(self): {}"
    plugin = "import kiln\nclass Own(kiln.Kiln): ...\nOwn().fire()"
    user = judge(host.format("return 1"), host.format("raise NotImplementedError"), plugin)
    assert places(user) == [("glaze.py", 2, "may-break", "call")]


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize(
    ("body", "verdict"), [("return loom.later()", "may-break"), ("return 1", "broken")]
)
def test_a_function_that_is_no_longer_async_may_still_give_an_awaitable(judge, body, verdict):
    new = f"import loom\ndef fire():\n {body}"
    plugin = "import kiln\nasync def go(): await kiln.fire()"
    assert judge("async def fire(): ...", new, plugin)["verdict"] == verdict


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize(
    ("then", "verdict"), [("asyncio.ensure_future(done)", "may-break"), ("print(done)", "broken")]
)
def test_a_host_may_run_an_override_that_is_still_async(judge, then, verdict):
    old = "class Kiln:\n async def heat(self): ...\n async def fire(self): await self.heat()"
    new = "class Kiln:\n def heat(self): ...\n def fire(self):\n  done = self.heat()"
    plugin = "import kiln\nclass Own(kiln.Kiln):\n async def heat(self): ..."
    assert judge(old, f"import asyncio\n{new}\n  {then}", plugin)["verdict"] == verdict


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize(
    ("call", "verdict"),
    [
        ("if hasattr(kiln, 'heat'): kiln.heat()", "may-break"),
        ("try: kiln.heat()\n except AttributeError: ...", "may-break"),
        ("kiln.fire()", "broken"),
    ],
)
def test_a_hook_that_is_gone_may_still_be_asked_for_in_another_file(judge, call, verdict):
    old = {"kiln/__init__.py": "class Kiln:\n def fire(self): self.heat()\n def heat(self): ..."}
    new = {
        "kiln/__init__.py": "class Kiln:\n def fire(self): ...\nfrom . import shop",
        "kiln/shop.py": f"from . import Kiln\ndef run(kiln: Kiln):\n {call}",
    }
    plugin = "import kiln\nclass Own(kiln.Kiln):\n def heat(self): ..."
    assert judge(old, new, plugin)["verdict"] == verdict


@pytest.mark.usefixtures("either_size")
def test_a_method_that_goes_back_to_an_unknown_base_is_still_there(judge):
    host = "import loom\nclass Kiln(loom.make()):\n size = 1\n {}"
    old = host.format("def heat(self): super().heat()")
    plugin = "import kiln\ndef go(): kiln.Kiln().heat()"
    assert judge(old, host.format(""), plugin)["verdict"] == "fine"


@pytest.mark.usefixtures("either_size")
def test_a_signal_of_the_host_s_own_making_is_seen_to_be_sent(judge):
    host = """
        class Signal:
            def connect(self, receiver): self.receivers.append(receiver)
            def send(self, **data):
                for receiver in self.receivers: receiver(**data)
        fired = Signal()
        def fire(): fired.send({}=3)
        """
    plugin = "import kiln\n@kiln.fired.connect\ndef note(heat): ..."
    assert judge(host.format("heat"), host.format("level"), plugin)["verdict"] == "broken"


@pytest.mark.usefixtures("either_size")
def test_a_named_tuple_that_a_plugin_only_unpacks_may_not_grow(judge):
    host = "import typing\nclass Size(typing.NamedTuple):\n a: int\n {}\ndef size() -> Size: ..."
    user = judge(host.format(""), host.format("b: int = 0"), "import kiln\na, = kiln.size()")
    assert user["verdict"] == "broken"


@pytest.mark.usefixtures("either_size")
def test_a_shorter_result_may_break_a_plugin_that_takes_an_item(judge):
    host = "def size(of): return 1, 2{}"
    user = judge(host.format(", 3"), host.format(""), "import kiln\nkiln.size('pot')[2]")
    assert user["verdict"] == "may-break"


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize(
    "plugin",
    [
        "class Mixin:\n def heat(self): ...\nclass Own(Mixin, kiln.Kiln): ...",
        "def make():\n class Own(kiln.Kiln):\n  def heat(self): ...\n return Own",
        "def heat(self): ...\nkiln.Kiln.heat = heat",
    ],
)
def test_a_hook_may_come_from_a_mixin_a_local_class_or_a_patch(judge, plugin):
    host = "class Kiln:\n def heat(self{}): ...\n def fire(self): self.heat({})"
    user = judge(host.format("", ""), host.format(", to=0", "9"), f"import kiln\n{plugin}")
    assert user["verdict"] == "broken"


@pytest.mark.usefixtures("either_size")
def test_a_hook_may_be_called_as_the_host_loads(judge):
    host = "class Kiln:\n def heat(self{}): ...\nKILN: Kiln = find()\nHEAT = KILN.heat({})"
    plugin = "import kiln\nclass Own(kiln.Kiln):\n def heat(self): ..."
    [site] = judge(host.format("", ""), host.format(", to=0", "9"), plugin)["sites"]
    assert site["message"].endswith("as at kiln/__init__.py:4")


@pytest.mark.usefixtures("either_size")
def test_a_new_base_of_a_plugin_is_judged_with_a_warm_cache(judge):
    host = "class Kiln:\n def heat(self{}): ...\n def fire(self): self.heat({})"
    hosts = host.format("", ""), host.format(", to=0", "9")
    plugin = "import kiln\nclass Own({}):\n def heat(self): ..."
    verdicts = [judge(*hosts, plugin.format(base))["verdict"] for base in ("", "kiln.Kiln")]
    assert verdicts == ["fine", "broken"]


@pytest.mark.parametrize(("decorator", "verdict"), [("", "broken"), ("@loom.adapt", "may-break")])
@pytest.mark.parametrize(
    ("old", "new", "use"),
    [
        ("def", "async def", "def go(): kiln.fire()"),
        ("async def", "def", "async def go(): await kiln.fire()"),
    ],
)
def test_a_new_decorator_may_keep_a_call_in_time(judge, old, new, use, decorator, verdict):
    hosts = f"{old} fire(): ...", f"import loom\n{decorator}\n{new} fire(): ..."
    assert judge(*hosts, f"import kiln\n{use}")["verdict"] == verdict


@pytest.mark.parametrize(("decorator", "verdict"), [("", "broken"), ("@loom.adapt", "may-break")])
def test_a_decorator_may_run_an_override_that_is_still_async(judge, decorator, verdict):
    host = "class Kiln:\n {0}def heat(self): ...\n {0}def fire(self): {1}self.heat()"
    plugin = f"import kiln, loom\nclass Own(kiln.Kiln):\n {decorator}\n async def heat(self): ..."
    assert judge(host.format("async ", "await "), host.format("", ""), plugin)["verdict"] == verdict


def test_a_guess_hides_no_other_doubt_about_its_line(judge):
    old, new = "def fire(a, b): ...", "import loom\n@loom.adapt\nasync def fire(b, a): ..."
    [site] = judge(old, new, "import kiln\ndef go(): kiln.fire(1, 2)")["sites"]
    assert (site["level"], site["message"]) == ("may-break", "glaze.go does not await kiln.fire")


@pytest.mark.parametrize(
    ("maker", "verdict"), [("functools.cached_property", "fine"), ("property", "may-break")]
)
def test_a_property_that_a_call_makes_may_cache(judge, maker, verdict):
    new = f"import functools\nclass Kiln:\n def _get(self): return 1\n heat = {maker}(_get)"
    plugin = "import kiln\nkiln.Kiln().heat = 2"
    assert judge("class Kiln:\n heat = 1", new, plugin)["verdict"] == verdict


@pytest.mark.parametrize(("name", "verdict"), [("__eq__", "fine"), ("equals", "may-break")])
def test_a_special_method_runs_although_no_code_calls_it(judge, name, verdict):
    new = f"class Kiln:\n def {name}(self, other): ..."
    old = f"{new}\n def _differs(self, other): return not self.{name}(other)"
    plugin = f"import kiln\nclass Own(kiln.Kiln):\n def {name}(self, other): ..."
    assert judge(old, new, plugin)["verdict"] == verdict


WARN = "warnings.warn('No.', DeprecationWarning)"
SERVED = f"def __getattr__(name):\n if name == '{{}}':\n  {WARN}\n  return 1\n raise AttributeError"
SIZED = "class A:\n def __init__(self, size=None):\n  if size is not None: {}\nclass B(A): ..."


@pytest.mark.parametrize(
    ("old", "new", "use"),
    [
        ("LIMIT = 1", SERVED.format("LIMIT"), "kiln.LIMIT"),
        ("_LIMIT = 1", SERVED.format("_LIMIT"), "from kiln import _LIMIT"),
        ("class A:\n def _go(self): ...", f"class A:\n def _go(self): {WARN}", "kiln.A()._go()"),
        ("class A: ...", f"def A(): {WARN}", "kiln.A()"),
        ("def new(): ...\nold = new", f"def new(): ...\ndef old(): {WARN}", "kiln.old()"),
        (SIZED.format("pass"), SIZED.format(WARN), "kiln.B(size=1)"),
        (
            SIZED.format("pass"),
            SIZED.format(WARN),
            "class C(kiln.A):\n def __init__(self): super().__init__(1)",
        ),
    ],
)
def test_each_way_to_what_has_come_to_warn_is_told(judge, old, new, use):
    user = judge(old, f"import warnings\n{new}", f"import kiln\n{use}")
    assert user["verdict"] == "deprecated"


def test_what_a_factory_made_may_have_warned_before(judge):
    old, new = "import library\nboth = library.make()", f"import warnings\ndef both(): {WARN}"
    assert judge(old, new, "import kiln\nkiln.both()")["verdict"] == "fine"


def test_a_lost_hook_is_named_once(upgrade, dist):
    host = (
        "import pluggy\nspec, mark = pluggy.HookspecMarker('kiln'), pluggy.HookimplMarker('kiln')\n"
    )
    hooks = "@spec\ndef cool(): ...\n", "@spec\ndef fire(): ...\n"
    plugin = {"gloss.py": "import kiln\n@kiln.mark\ndef fire(): ..."}
    files = {
        **dist("env", "kiln 1.0", {"kiln.py": host + "".join(hooks)}),
        **dist("next", "kiln 2.0", {"kiln.py": host + hooks[0]}),
        **dist("env", "gloss 1.0", plugin, ["kiln"]),
    }
    (user,) = upgrade(files, *SIDES).report["users"]
    assert [site["cause"] for site in user["sites"]] == ["kiln.fire is gone"]


def test_a_lost_name_of_a_package_is_not_said_to_come_from_that_package(judge):
    kept = {"kiln/a.py": "", "kiln/b.py": ""}
    old = {**kept, "kiln/__init__.py": "from . import a, b\n__version__ = '1'"}
    new = {**kept, "kiln/__init__.py": "from . import a, b"}
    [site] = judge(old, new, "from kiln import __version__")["sites"]
    assert (site["cause"], site["offers"]) == ("kiln.__version__ is gone", None)


@pytest.mark.parametrize(
    ("later", "verdict"),
    [
        ("class Later:\n def __await__(self): ...", "fine"),
        ("import typing\nclass Later(typing.Awaitable[int], typing.Protocol): ...", "fine"),
        ("class Later: ...", "broken"),
    ],
)
def test_a_function_that_is_no_longer_async_may_give_an_awaitable_of_its_own(judge, later, verdict):
    plugin = "import kiln\nasync def go():\n await kiln.warm()"
    user = judge("async def warm(): ...", f"{later}\ndef warm() -> Later: ...", plugin)
    assert user["verdict"] == verdict


@pytest.mark.parametrize(("name", "verdict"), [("get", "fine"), ("__repr__", "may-break")])
def test_a_standard_mixin_does_what_its_lost_override_did(judge, name, verdict):
    host = "import typing\nclass Rack(typing.Mapping):\n{}"
    plugin = f"import kiln\ndef go(rack: kiln.Rack):\n rack.{name}()"
    assert (
        judge(host.format(f" def {name}(self): ..."), host.format(" pass"), plugin)["verdict"]
        == verdict
    )


@pytest.mark.parametrize(("call", "verdict"), [("fire_up()", "fine"), ("x.fire_up()", "may-break")])
def test_the_call_of_a_callback_is_none_of_a_lost_method(judge, call, verdict):
    plugin = f"import kiln\ndef go(fire_up):\n x = fire_up.load()\n {call}"
    user = judge("class Kiln:\n def fire_up(self): ...", "class Kiln: ...", plugin)
    assert user["verdict"] == verdict


@pytest.mark.parametrize(
    ("takes", "verdict"), [("heat=0", "fine"), ("heat=0, time=0", "may-break")]
)
def test_an_old_misfit_is_not_new_for_a_new_base(judge, takes, verdict):
    kiln = "class Kiln{}:\n def fire(self, heat=0): ..."
    base = f"class Base:\n def fire(self, {takes}): ...\n"
    plugin = "import kiln\nclass Own(kiln.Kiln):\n def fire(self): ..."
    assert judge(kiln.format(""), base + kiln.format("(Base)"), plugin)["verdict"] == verdict


@pytest.mark.parametrize(
    ("namespace", "verdict"), [("sys._getframe(1).f_globals", "may-break"), ("{}", "broken")]
)
def test_a_helper_may_give_a_package_its_names_lazily(judge, namespace, verdict):
    lazy = f"import sys\ndef install():\n def __getattr__(name): ...\n {namespace}[0] = __getattr__"
    kept = {"kiln/heat.py": "def warm(): ...", "kiln/_lazy.py": lazy}
    old = {**kept, "kiln/__init__.py": "from .heat import warm"}
    new = {**kept, "kiln/__init__.py": "from ._lazy import install\ninstall()"}
    assert judge(old, new, "from kiln import warm")["verdict"] == verdict


@pytest.mark.parametrize(
    ("meta", "own", "verdict"),
    [
        ("type", "kiln.Kiln, metaclass=abc.ABCMeta", "broken"),
        ("type", "kiln.Kiln, abc.ABC", "broken"),
        ("type", "kiln.Kiln", "fine"),
        ("abc.ABCMeta", "abc.ABC, kiln.Kiln", "fine"),
        ("other.Meta", "kiln.Kiln, abc.ABC", "fine"),
    ],
)
def test_a_new_metaclass_may_not_go_with_that_of_a_plugin(judge, meta, own, verdict):
    new = f"import abc, other\nclass Meta({meta}): ...\nclass Kiln(metaclass=Meta): ..."
    user = judge("class Kiln: ...", new, f"import abc, kiln\nclass Own({own}): ...")
    assert places(user) == [("glaze.py", 2, "broken", "import")] * (verdict == "broken")


def test_a_name_that_the_standard_library_has_too_is_only_a_likeness(judge):
    plugin = "import kiln\ndef go(x):\n x.load().set_result(1)"
    user = judge("class Kiln:\n def set_result(self, a): ...", "class Kiln: ...", plugin)
    assert user["verdict"] == "fine"


def test_a_name_from_another_package_is_lost_under_the_name_that_was_used(judge):
    old = {
        "kiln/__init__.py": "from clay import warm\n__all__ = ['warm']",
        "clay.py": "def warm(): ...",
    }
    [site] = judge(old, {"kiln/__init__.py": "", "clay.py": ""}, "from kiln import warm")["sites"]
    assert site["cause"] == "kiln.warm is gone"


def test_other_types_are_no_cause_beside_what_makes_a_call_fail(judge):
    old, new = "class A:\n @staticmethod\n def f(a): ...", "class A:\n def f(self, a: int): ..."
    [site] = judge(old, new, "import kiln\nkiln.A.f(1)")["sites"]
    assert site["cause"] == "kiln.A.f is no longer static"


def test_a_hook_that_is_no_longer_called_has_no_new_form(judge):
    host = "class Kiln:\n def fire(self): {}\n def heat(self): ..."
    plugin = "import kiln\nclass Own(kiln.Kiln):\n def heat(self): ..."
    [site] = judge(host.format("self.heat()"), host.format("..."), plugin)["sites"]
    assert (site["level"], site["offers"]) == ("may-break", None)


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        ("", "broken"),
        ("import heat\nglobals().update(heat.levels())", "broken"),
        ("import heat\nglobals().update(heat.levels('WARM'))", "may-break"),
        ("import heat\ndef __getattr__(name):\n return heat.level(name)", "may-break"),
        ("WARM = 1", "fine"),
    ],
)
def test_a_name_that_an_open_catch_all_had_can_be_lost(judge, new, verdict):
    old = """
        import heat
        def __getattr__(name):
            if name in {'WARM': 1}:
                return 1
            return heat.level(name)
        """
    assert judge(old, new, "import kiln\ndef go():\n return kiln.WARM")["verdict"] == verdict


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize(
    ("helper", "levels"),
    [("kiln.size = 1", [(4, "may-break")]), ("...", [(4, "broken"), (6, "may-break")])],
)
def test_an_attribute_may_now_be_set_by_a_function(judge, helper, levels):
    old = "class Kiln:\n def check(self):\n  self.size = 1"
    new = f"class Kiln:\n def check(self): ...\ndef check(kiln):\n {helper}"
    plugin = "import kiln\nclass Own(kiln.Kiln):\n def a(self):\n  self.size\n"
    user = judge(old, new, f"{plugin}class Other(kiln.Kiln):\n def b(self): self.size = 2")
    assert [(site["line"], site["level"]) for site in user["sites"]] == levels


def test_a_deprecated_method_that_goes_is_not_renamed(judge):
    old = f"import warnings\nclass Kiln:\n def a(self): ...\n def size(self): {WARN}"
    new = "import warnings\nclass Kiln:\n def a(self): ...\n def shelves(self): ..."
    [site] = judge(old, new, "import kiln\nkiln.Kiln().size()")["sites"]
    assert (site["cause"], site["offers"]) == (
        "kiln.Kiln.size is gone",
        "The old release said: No.",
    )


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [("0", "False", "fine"), ("True", "'deprecated'", "fine"), ("False", "True", "may-break")],
)
def test_only_a_default_with_another_effect_may_break_a_call(judge, old, new, verdict):
    host = "def warm(slowly={}): ..."
    assert (
        judge(host.format(old), host.format(new), "import kiln\nkiln.warm()")["verdict"] == verdict
    )


def test_the_notice_of_a_helper_is_its_sentence_and_not_a_name(judge):
    helper = f"import warnings\ndef deprecate(name, when, instead): {WARN}\n"
    user = judge(
        f"{helper}def warm(): ...",
        f"{helper}def warm(): deprecate('warm', 3, 'heat or fire')",
        "import kiln\nkiln.warm()",
    )
    assert user["sites"][0]["offers"] == "The host says: heat or fire"


@pytest.mark.parametrize(("meta", "verdict"), [("Meta", "may-break"), ("type", "broken")])
def test_a_new_metaclass_may_write_the_constructor_that_is_gone(judge, meta, verdict):
    old = "class Kiln:\n def __init__(self, **fields): ..."
    new = f"class Meta(type):\n def __new__(cls, *given): ...\nclass Kiln(metaclass={meta}): ..."
    plugin = "import kiln\nclass Own(kiln.Kiln): ...\ndef go():\n Own(heat=1)"
    assert judge(old, new, plugin)["verdict"] == verdict
