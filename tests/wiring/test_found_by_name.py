"""Hooks, events, signals and fixtures that find each other by a name."""

import json
from textwrap import dedent

import pytest

EMITTER = """
class Oven:
    def __init__(self):
        self._listeners = {}

    def on(self, event, listener=None):
        self._listeners.setdefault(event, []).append(listener)

    def emit(self, event, *args, **data):
        for listener in self._listeners.get(event, []):
            listener(*args, **data)

    def tell(self, event, **data):
        self.emit(event, self, **data)

    def run(self):
        SEND
"""
BY_NAME = """
class Plugin: ...

class Host:
    def __init__(self, plugins: list[Plugin]):
        self.plugins = plugins

    def fire(self, event, *args):
        for plugin in self.plugins:
            if method := getattr(plugin, f"on_{event}", None):
                method(*args)

    def run(self):
        SEND
"""
DJANGO = "from django.dispatch import Signal\npaid = Signal()\ndef pay():\n    SEND\n"
BLINKER = "import blinker\npaid = blinker.Namespace().signal('paid')\ndef pay():\n    SEND\n"
SPECS = "import pluggy\nhookspec = pluggy.HookspecMarker('pytest')\n@hookspec\nSEND\n"
FIXTURE = "import pytest\n@pytest.fixture\nSEND\n"


def project(name, text, more=""):
    return {
        f"{name}/pyproject.toml": f"[project]\nname = '{name}'\nversion = '1'\n{more}",
        f"{name}/{name}.py": dedent(text),
    }


@pytest.fixture
def verdict(tree, run):
    def judge(host, before, now, plugin):
        more = "dependencies = ['kiln']\n[project.entry-points.pytest11]\nglaze = 'glaze'\n"
        for side, send in ("old", before), ("new", now):
            files = project("kiln", host.replace("SEND", send)) | project("glaze", plugin, more)
            root = tree({f"{side}/{path}": text for path, text in files.items()})
        assert run("check", root / "old", "--only", "wiring").code == 0
        report = json.loads(
            run("diff", root / "new", "--against", root / "old", "--format", "json").out
        )
        doubts = [site["unit"] for change in report["changes"] for site in change["may_break"]]
        return "broken" if "glaze" in report["breaks"] else "may" if "glaze" in doubts else "fine"

    return judge


@pytest.mark.parametrize(
    ("now", "parameters", "expected"),
    [
        ("self.emit('fired', heat=3)", "level", "broken"),
        ("self.emit('fired', level=3, heat=3)", "level", "broken"),
        ("self.tell('fired', level=3)", "level", "broken"),
        ("self.emit('fired', heat=3)", "**data", "fine"),
        ("self.emit('fired', level=3, heat=3)", "level, heat=0", "fine"),
        ("self.emit('fired', **self.data)", "level", "fine"),
        ("self.emit('burnt', level=3)", "level", "may"),
    ],
)
@pytest.mark.parametrize(
    "plugin",
    [
        "def note({}): ...\ndef attach(oven: Oven):\n    oven.on('fired', note)",
        "def attach(oven: Oven):\n    @oven.on('fired')\n    def note({}): ...",
        "class Glaze:\n    def note(self, {}): ...\n"
        "    def attach(self, oven: Oven):\n        oven.on('fired', self.note)",
    ],
)
def test_a_listener_must_take_what_its_event_sends(verdict, plugin, now, parameters, expected):
    plugin = "from kiln import Oven\n" + plugin.format(parameters)
    assert verdict(EMITTER, "self.emit('fired', level=3)", now, plugin) == expected


@pytest.mark.parametrize(
    ("now", "base", "expected"),
    [
        ("self.fire('start', 1, 2)", "kiln.Plugin", "broken"),
        ("self.fire('start')", "kiln.Plugin", "broken"),
        ("self.fire('begin', 1)", "kiln.Plugin", "may"),
        ("self.fire('start', 2)", "kiln.Plugin", "fine"),
        ("self.fire('start', 1, 2)", "object", "fine"),
    ],
)
def test_a_method_that_is_fetched_by_name_is_a_hook(verdict, now, base, expected):
    plugin = f"import kiln\nclass Glaze({base}):\n    def on_start(self, job): ..."
    assert verdict(BY_NAME, "self.fire('start', 1)", now, plugin) == expected


@pytest.mark.parametrize(
    ("host", "send", "plugin"),
    [
        (
            DJANGO,
            "paid.send(sender=None, {}=3)",
            "from django.dispatch import receiver\n@receiver(kiln.paid)\n"
            "def note(sender, total, **more): ...",
        ),
        (
            DJANGO,
            "paid.send_robust(None, {}=3)",
            "def note(total, **more): ...\ndef ready():\n    kiln.paid.connect(note)",
        ),
        (BLINKER, "paid.send(None, {}=3)", "@kiln.paid.connect\ndef note(sender, total): ..."),
    ],
)
def test_a_receiver_must_take_what_its_signal_sends(verdict, host, send, plugin):
    before, now = send.format("total"), send.format("amount")
    assert verdict(host, before, now, f"import kiln\n{plugin}") == "broken"


@pytest.mark.parametrize(
    ("now", "plugin", "expected"),
    [
        ("def pytest_weigh(pot): ...", "def pytest_weigh(shelf): ...", "broken"),
        ("def pytest_weigh(pot): ...", "class P:\n  def pytest_weigh(self, shelf): ...", "broken"),
        ("def pytest_weigh(pot): ...", "def pytest_weigh(pot): ...", "fine"),
        ("def pytest_weigh(pot): ...", "def pytest_weigh(shelf=None): ...", "fine"),
        ("def pytest_measure(pot): ...", "def pytest_weigh(pot): ...", "broken"),
        (
            "def pytest_measure(pot): ...",
            "import pytest\n@pytest.hookimpl(optionalhook=True)\ndef pytest_weigh(pot): ...",
            "may",
        ),
    ],
)
def test_an_unmarked_implementation_must_fit_its_specification(verdict, now, plugin, expected):
    assert verdict(SPECS, "def pytest_weigh(pot, shelf): ...", now, plugin) == expected


def test_a_fixture_is_asked_for_by_its_name(verdict):
    plugin = "import pytest\n@pytest.fixture\ndef glazed(pot, tmp_path): ..."
    assert verdict(FIXTURE, "def pot(): ...", "def jar(): ...", plugin) == "may"
    assert verdict(FIXTURE, "def pot(): ...", "def pot(tmp_path): ...", plugin) == "fine"


OWN_SIGNAL = """
class Signal:
    def __init__(self): self._receivers = []
    def connect(self, receiver): self._receivers.append(receiver)
    def on_error(self, handler): self._handler = handler
    def send(self, **data):
        for receiver in list(self._receivers): receiver(**data)
paid, left = Signal(), Signal()
class Till:
    def __init__(self): self.paid = Signal()
    def pay(self): self.paid.send(SEND=3)
def pay(): paid.send(SEND=3), left.send(total=3)
"""
IN_A_MODULE = """
_LISTENERS = {}
def on(event, listener): _LISTENERS.setdefault(event, []).append(listener)
def emit(event, **data):
    for listener in _LISTENERS[event]: listener(**data)
def pay(): emit("paid", SEND=3)
"""


@pytest.mark.parametrize(
    ("host", "plugin", "expected"),
    [
        (OWN_SIGNAL, "@kiln.paid.connect\ndef note(total): ...", "broken"),
        (OWN_SIGNAL, "kiln.paid.connect(lambda total: 1)", "broken"),
        (OWN_SIGNAL, "def f(till: kiln.Till): till.paid.connect(lambda total: 1)", "broken"),
        (OWN_SIGNAL, "kiln.left.connect(lambda total: 1)", "fine"),
        (OWN_SIGNAL, "kiln.paid.on_error(lambda error: 1)", "fine"),
        (IN_A_MODULE, "def note(total): ...\nkiln.on('paid', note)", "broken"),
        (IN_A_MODULE, "kiln.on('paid', lambda total: 1)", "broken"),
    ],
)
def test_a_host_may_have_signals_and_events_of_its_own(verdict, host, plugin, expected):
    assert verdict(host, "total", "amount", f"import kiln\n{plugin}") == expected


def test_a_method_of_no_known_plugin_may_have_its_name_by_chance(verdict):
    host = BY_NAME.replace(": list[Plugin]", "")
    plugin = "class Glaze:\n    def on_start(self, job): ..."
    assert verdict(host, "self.fire('start', 1)", "self.fire('start')", plugin) == "may"


def test_a_baseline_of_the_release_still_accepts_its_hooks(tree, run):
    source = """
        import pluggy
        hookspec = pluggy.HookspecMarker("shop")
        hookimpl = pluggy.HookimplMarker("shop")
        class Spec:
            @hookspec
            def pay(self, cart): ...
        class Impl:
            @hookimpl
            def pay(self, kart): ...
        """
    entry = {"rule": "bad-hook", "unit": "p", "name": "p.Impl.pay", "target": "p.Spec.pay"}
    assert run("check", tree({"p/__init__.py": source}), "--only", "wiring").code == 1
    root = tree({"design/baseline.jsonl": json.dumps(entry | {"evaluator": "wiring"})})
    assert run("check", root, "--only", "wiring").code == 0
