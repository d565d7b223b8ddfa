"""The guide to plugins: what it tells of each kind of extension point, and that skeletons work."""

import re
import subprocess
import sys
from textwrap import dedent

import pytest

GUIDE = "design/generated/how-to-extend.md"
NAMES = ("glaze", "slip", "wash")


def workspace(host, plugin, entry="", names=NAMES):
    """A host, and plugins that differ only in their name."""
    files = {
        "system-model.toml": "",
        "kiln/pyproject.toml": '[project]\nname = "kiln"\ndependencies = ["pluggy"]',
        "kiln/kiln/__init__.py": host,
    }
    for name in names:
        project = f'[project]\nname = "{name}"\ndependencies = ["kiln"]\n'
        project += f'entry-points."kiln.stages".{name} = "{name}{entry[1:]}"' * bool(entry)
        files |= {f"{name}/pyproject.toml": project, f"{name}/{name}.py": plugin}
    return files


def text_of(root, path=GUIDE):
    return re.sub(r"\[(`[^`]+`|[\w ,-]+)\]\([^)]+\)", r"\1", (root / path).read_text("utf-8"))


def section(root, title):
    return text_of(root).partition(f"# {title}\n\n")[2].partition("\n\n#")[0]


STAGE = '''
    import abc, dataclasses, typing
    T = typing.TypeVar("T")
    HOT = 900
    stages = []
    class Cracked(Exception): ...
    @dataclasses.dataclass
    class Limits:
        glazed: bool
    class Shelf(typing.Generic[T]):
        def put(self, pot: T) -> None: ...
    class Firing(abc.ABC):
        def __init__(self, *, stage: "Stage", label: str):
            self._shelf = Shelf[str]()
            self._waiting = Shelf[str]()
        def start(self):
            return self._step()
        def _step(self):
            return self._run()
        @abc.abstractmethod
        def _run(self) -> None:
            """Fire one pot.

            :raises Cracked: If it breaks.
            """
    class Stage(abc.ABC):
        def __init__(self, limits: Limits, title: str, version: str, quiet=False):
            self.limits = limits
        @abc.abstractmethod
        def fire(self, name: str, /, *, heat: int = HOT) -> Firing: ...
        def cool(self):
            raise NotImplementedError
        @property
        def colour(self) -> str:
            return "grey"
    def register(stage: Stage) -> None:
        stages.append(stage)
'''
MINE = """
    import kiln
    class Mine(kiln.Stage):
        def __init__(self):
            super().__init__(kiln.Limits(True), "mine", "1")
        def fire(self, name, /, *, heat=1):
            return Once(stage=self, label=name)
        @property
        def colour(self):
            return "red"
    class Once(kiln.Firing):
        def _run(self):
            self._finish(self._waiting)
        def _finish(self, pots):
            self._shelf.put("pot")
            raise kiln.Cracked()
    kiln.register(Mine())
"""
PLUGGY = '''
    import pluggy
    spec = pluggy.HookspecMarker("kiln")
    hookimpl = pluggy.HookimplMarker("kiln")
    class Specs:
        @spec
        def kiln_fire(self, pot: str):
            """Fire a pot."""
        @spec
        def kiln_cool(self):
            """Let it cool."""
    def manager(plugin):
        found = pluggy.PluginManager("kiln")
        found.add_hookspecs(Specs)
        found.register(plugin)
        return found
'''
HOOKED = "assert kiln.manager(my_plugin).hook.kiln_fire.get_hookimpls()"
BY_NAME = """
    class Stage:
        def name(self): ...
    class Oven:
        def __init__(self, stages: list[Stage]):
            self.stages = stages
        def _tell(self, event, *args):
            for stage in self.stages:
                getattr(stage, f"on_{event}")(*args)
        def fire(self):
            self._tell("fire", 1)
        def cool(self):
            self._tell("cool")
"""
EVENTS = """
    class Bus:
        def __init__(self):
            self._listeners = {}
        def on(self, event):
            def add(listener):
                self._listeners.setdefault(event, []).append(listener)
                return listener
            return add
        def emit(self, event, *args):
            for listener in self._listeners.get(event, []):
                listener(*args)
    bus = Bus()
    def fire():
        bus.emit("fired", 1)
"""
PROTOCOL = """
    import typing
    class Stage(typing.Protocol):
        def fire(self, pot: int) -> int: ...
"""
REGISTRY = """
    class Stage:
        def fire(self): ...
    class Registry:
        found = {}
        def add(self, name: str, cls: type[Stage]):
            self.found[name] = cls
        def named(self, name: str):
            return lambda cls: self.add(name, cls) or cls
    stages = Registry()
"""
OVERRIDE = "class Mine(kiln.Stage):\n    def fire(self): ...\n"
KINDS = {
    "a base, what it makes, and a registering call": (
        workspace(STAGE, MINE),
        "Extending `kiln.Stage`",
        "[stage] = kiln.stages\nassert stage.colour == 'grey'\n"
        "assert type(stage.fire('pot')).__name__ == 'MyFiring'",
    ),
    "a registry's method": (
        workspace(REGISTRY, f"import kiln\n{OVERRIDE}kiln.stages.add('x', Mine)"),
        "Extending `kiln.Stage`",
        "assert kiln.stages.found == {'my-plugin': my_plugin.MyStage}",
    ),
    "a decorator": (
        workspace(REGISTRY, f"import kiln\n@kiln.stages.named('x')\n{OVERRIDE}"),
        "Extending `kiln.Stage`",
        "assert kiln.stages.found == {'my-plugin': my_plugin.MyStage}",
    ),
    "a module that an entry point loads, and that registers a class": (
        workspace(REGISTRY, f"import kiln\n@kiln.stages.named('x')\n{OVERRIDE}", "m"),
        "Extending `kiln.Stage`",
        "assert entry is my_plugin and kiln.stages.found",
    ),
    "a protocol that no plugin names": (
        workspace(PROTOCOL, "class Mine:\n    def fire(self, pot): ...", "m:Mine"),
        "Extending `kiln.Stage`",
        "assert entry().fire.__code__.co_varnames == ('self', 'pot')",
    ),
    "a group of functions": (
        workspace("", "def setup(oven, heat=3): ...", "m:setup"),
        "Entry-point group `kiln.stages`",
        "assert (entry.__code__.co_varnames, entry.__defaults__) == (('oven', 'heat'), (3,))",
    ),
    "a group of modules": (
        workspace("", "TITLE: str = 'x'\ndef setup(oven): ...\ndef _own(): ...", "m"),
        "Entry-point group `kiln.stages`",
        "assert entry.TITLE and entry.setup and not hasattr(entry, '_own')",
    ),
    "a group of classes with no base": (
        workspace("", "class Mine:\n def __init__(self, oven): ...\n def go(self): ...", "m:Mine"),
        "Entry-point group `kiln.stages`",
        "assert entry(oven=1).go",
    ),
    "pluggy's hooks": (
        workspace(PLUGGY, "import kiln\n@kiln.hookimpl\ndef kiln_fire(pot): ...", "m"),
        "The hooks of `kiln`",
        f"assert entry is my_plugin\n{HOOKED}",
    ),
    "pluggy's hooks, with the plugin's own marker": (
        workspace(
            PLUGGY,
            "import pluggy\nmark = pluggy.HookimplMarker('kiln')\n@mark\ndef kiln_fire(pot): ...",
        ),
        "The hooks of `kiln`",
        HOOKED,
    ),
    "methods that are fetched by name": (
        workspace(BY_NAME, "import kiln\nclass Mine(kiln.Stage):\n def on_fire(self, pot): ..."),
        "Extending `kiln.Stage`",
        "kiln.Oven([my_plugin.MyStage()]).fire()",
    ),
    "events": (
        workspace(EVENTS, "from kiln import bus\n@bus.on('fired')\ndef heard(pot): ..."),
        "The events of `kiln.Bus`",
        "assert kiln.bus._listeners == {'fired': [my_plugin.on_fired]}\nkiln.fire()",
    ),
}
LOAD = """
    import pkgutil, sys, tomllib
    sys.path[:0] = ["kiln", "mine"]
    import kiln, my_plugin
    settings = tomllib.load(open("mine/pyproject.toml", "rb"))
    project = settings["project"]
    assert settings["tool"]["setuptools"]["py-modules"] == ["my_plugin"]
    assert project["dependencies"] == ["kiln"]
    for group in project.get("entry-points", {}).values():
        entry = pkgutil.resolve_name(group["my-plugin"])
"""


@pytest.mark.parametrize(("files", "title", "probe"), KINDS.values(), ids=KINDS)
def test_the_skeleton_loads_and_is_wired(generated, tree, run, files, title, probe):
    root = generated(files)
    guide = (root / GUIDE).read_text("utf-8").partition(f"</a>{title}\n")[2]
    project, source = re.findall(r"```\w+\n(.*?)\n```", guide.partition("Save this")[2], re.S)[:2]
    tree({"mine/pyproject.toml": project, "mine/my_plugin.py": source})
    command = [sys.executable, "-B", "-c", dedent(LOAD) + probe]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), source
    checked = run("check", root, "--only", "wiring")
    assert (checked.code, "my_plugin" in checked.out + checked.err) == (0, False), checked.out


def test_a_skeleton_declares_each_project_that_it_imports(generated):
    base = "import kiln\nclass Easy(kiln.Stage):\n def fire(self, name, /, *, heat=kiln.HOT): ..."
    plugin = "import easy\nclass Mine(easy.Easy):\n def fire(self, name, /, *, heat=1): ..."
    files = workspace(STAGE, plugin) | workspace(STAGE, base, names=["easy"])
    assert 'dependencies = ["easy", "kiln"]' in text_of(generated(files))


def test_a_skeleton_gives_a_version_where_one_is_asked_for(generated):
    assert 'version="0.1.0"' in text_of(generated(workspace(STAGE, MINE)))


def test_it_tells_what_plugins_do_and_when_the_host_calls(generated):
    guide = text_of(generated(workspace(STAGE, MINE)))
    for line in (
        "- As your module loads, pass an object of it to `kiln.register(stage: Stage) -> None`",
        "- Abstract method `_run(self) -> None` (private; called by `Firing.start`)"
        " — Fire one pot.",
        ":raises Cracked: If it breaks.",
        "- Read `self._shelf: Shelf[str]` (in `_run`; private)",
        "- Call `self._shelf.put(pot: T) -> None` (in `_run`; of `kiln.Shelf`)",
        "- Raise `kiln.Cracked` (in `_run`)",
        "- Make `kiln.Limits(glazed: bool)` (in `__init__`)",
        "They define:\n\n- Property `colour(self) -> str`",
        "You may define:\n\n- Method `cool(self)` (not implemented unless you define it)",
        "        #   self._shelf.put(pot)",
    ):
        assert f"\n{line}\n" in guide


def test_hooks_that_no_plugin_has_are_optional(generated):
    files, *_ = KINDS["pluggy's hooks"]
    optional = section(generated(files), "What is optional")
    assert optional == "You may define:\n\n- Hook `kiln_cool(self)` — Let it cool."


def test_what_one_plugin_does_alone_changes_no_guide(generated, tree, run):
    root = generated(workspace(STAGE, MINE))
    edited = MINE.replace('self._shelf.put("pot")', "self.start()") + "    class _Own(Once): ..."
    assert run("check", tree({"slip/slip.py": edited})).code == 0
    assert "self.start" not in text_of(root)


def test_the_smallest_plugin_is_the_one_that_declares_least(generated):
    more = {f"{name}/{name}.py": f"{MINE}    def extra(): ..." for name in ("glaze", "wash")}
    examples = section(generated(workspace(STAGE, MINE) | more), "Real plugins to read")
    assert re.fullmatch(
        r"- The smallest: `slip.\w+`\n- A typical one: `(glaze|wash).\w+`", examples
    )


def test_many_points_get_a_page_each_and_the_most_used_come_first(generated):
    words = "ABCDEFGH"
    host = "".join(f"class {word}:\n    def do_{word}(self): ...\n" for word in words)
    files = workspace(host, "", names=[f"p{word}" for word in words])
    for at, word in enumerate(words):
        own = (f"class My{b}(kiln.{b}):\n    def do_{b}(self): ...\n" for b in words[at:])
        files[f"p{word}/p{word}.py"] = "import kiln\n" + "".join(own)
    root = generated(files)
    guide = text_of(root)
    assert re.findall(r"^- Base `kiln.(\w)`", guide, re.M) == [*"HGFEDCBA"]
    assert re.findall(r"Extending `kiln.(\w)`", guide) == [*"HGFEDC"]
    assert "class MyA(A):" in text_of(root, "design/generated/how-to-extend-base-kiln.a.md")


def test_most_bases_that_only_their_own_project_extends_get_no_page(generated):
    base = "class {0}:\n def go(self): raise NotImplementedError\nclass My{0}({0}):\n go = 1\n"
    root = generated({"kiln/__init__.py": "".join(map(base.format, "ABCDEFG"))})
    pages = sorted(page.stem[-1] for page in root.glob("design/generated/how-to-extend-*"))
    assert pages == [*"abcdef"]
    assert "- Base [`kiln.G`](index.md#class-g)\n" in (root / GUIDE).read_text("utf-8")


def test_a_template_of_the_last_release_still_works(generated):
    template = """
        {% for g in page.groups %}{{ g.name }} {{ g.toml_key }} {{ g.entries | length }}
        {% endfor %}{% for b in page.bases %}{{ b.name }} {{ b.distribution }}
        {% for m in b.required + b.helpers %}{{ m.noun }} {{ m.code }}
        {% endfor %}{% for class, unit in b.implementations %}{{ unit }}{% endfor %}{% endfor %}
    """
    files, *_ = KINDS["a protocol that no plugin names"]
    guide = text_of(generated(files | {"design/templates/guide.md.j2": template}))
    assert guide.split("\n")[-5:-1] == [
        '`kiln.stages` "kiln.stages" 3',
        "`kiln.Stage` `kiln`",
        "Method `fire(self, pot: int) -> int`",
        "glazeslipwash",
    ]
