"""The explorer in headless Chromium. Any script error or request fails the test."""

import shutil
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "</script><!--<img src=x onerror=alert(1)> $title"
PLUGINS = {
    "plugins/shop/shop.py": f'''
        from dataclasses import dataclass

        class ShopError(Exception):
            def explain(self): ...

        class Refused(ShopError):
            """{MARKUP}"""

        class CardRefused(Refused): ...

        @dataclass
        class Cart:
            total: int
            def checkout(self):
                raise Refused

        class Base:
            def get(self): ...
            def hook(self):
                raise NotImplementedError

        class Basket(dict, Base): ...

        def buy():
            Cart(1).checkout()

        def main():
            buy()

        class Config: ...
        class Größe(make()): ...
    ''',
    "plugins/billing/billing.py": """
        import shop

        class Config: ...
        class Overdue(shop.Refused): ...
    """,
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser(missing):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        missing("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def explore(browser, tree, run, tmp_path):
    context, trouble = browser.new_context(offline=True), []
    file = tmp_path / "explorer.html"

    def open_page(address="", files=PLUGINS, path=".", written=None):
        if written:
            file.write_text(written.out, encoding="utf-8")
        else:
            assert run("html", tree(files) / path, "-o", file).code == 0
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(file.as_uri()) or trouble.append(r.url))
        page.goto(file.as_uri() + address)
        page.wait_for_selector("h1")
        return page

    yield open_page
    context.close()
    assert trouble == []


def rows(page):
    return page.locator("#results a b").all_text_contents()


def test_the_map_has_layers_whose_boxes_and_arrows_open(explore):
    page = explore()
    assert page.locator(".layer b").all_text_contents() == ["billing", "shop"]
    upper, lower = (each.bounding_box() for each in page.locator(".box").all())
    page.mouse.click(upper["x"] + upper["width"] / 2, lower["y"] - 15)
    expect(page.locator("#Imports")).to_contain_text("plugins/billing/billing.py:")
    page.go_back()
    page.click(".box >> text=shop")
    page.click(".box >> text=shop.py")
    expect(page.locator("#Functions")).to_contain_text("buy")
    expect(page.locator("main")).to_contain_text("Used by 1")


def test_cycles_and_breaches_are_marked(explore):
    rule = '[[forbidden]]\nname = "apart"\nmodules = ["a"]\nmust-not-use = ["b"]\n'
    page = explore(files={"a.py": "import b\n", "b.py": "import a\n", "system-model.toml": rule})
    for mark, amount in {".box.cyclic": 2, ".upward.arrow": 1, ".broken.arrow": 1}.items():
        expect(page.locator(mark)).to_have_count(amount)
    page.click("#tabs >> text=Findings")
    expect(page.locator("main")).to_contain_text("apart: ")


def test_the_map_opens_a_package_that_holds_nearly_everything(explore):
    files = {f"shop/m{n}.py": "import shop.base\n" for n in range(10)}
    page = explore(files={**files, "shop/base.py": "x = 1\n", "manage.py": "import os\n"})
    expect(page.locator(".box")).to_have_count(11)
    expect(page.locator("[id='Other parts']")).to_contain_text("manage")


def test_a_hundred_plugins_share_one_arrow(explore):
    files = {f"plugins/pay_{n}/pay_{n}.py": "import core\n" for n in range(100)}
    page = explore(files={**files, "plugins/core/core.py": "x = 1\n"})
    expect(page.locator(".bundle .box")).to_have_count(100)
    page.locator(".arrow:not(.minor)").dispatch_event("click")
    expect(page.locator("h2")).to_have_text("Imports 100")


@pytest.mark.parametrize(
    ("query", "first", "why"),
    [
        ("refused", "Refused", "by name"),
        ("buy", "buy", "by name"),
        ("billing/billing.py", "billing.py", "by path"),
        ("CardRefused.explain", "explain", "inherited by CardRefused"),
        ("onerror", "Refused", "by summary"),
    ],
)
def test_search_says_why_a_result_matches(explore, query, first, why):
    page = explore()
    page.fill("#search", query)
    assert rows(page)[0] == first
    expect(page.locator("#results li").first).to_contain_text(why)


def test_search_and_filters_survive_reloading_and_going_back(explore):
    page = explore("#q=config")
    page.select_option("#in", "billing")
    expect(page.locator("#kind")).to_contain_text("class (1)")
    page.reload()
    expect(page.locator("#search")).to_have_value("config")
    page.click("#results a")
    expect(page.locator("h1")).to_have_text("Config")
    page.go_back()
    expect(page.locator("#in")).to_have_value("billing")
    page.fill("#search", "basket")
    page.click(".warning >> text=Clear the filters")
    expect(page.locator("#results")).to_contain_text("Basket")


def test_the_keyboard_alone_finds_and_opens_a_class(explore):
    page = explore()
    page.keyboard.type("/refused")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("CardRefused")
    page.go_back()
    expect(page.locator("#search")).to_have_value("refused")
    page.keyboard.press("Escape")
    page.keyboard.type("cart")
    expect(page.locator("#search")).to_have_value("cart")


@pytest.mark.parametrize(
    ("address", "heading"),
    [
        ("billing:billing.Config", "Config"),
        ("shop.Cart", "Cart"),
        ("Größe", "Größe"),
        ("Config", "Which one?"),
        ("builtins.Exception", "Exception"),
        ("gone%", "No such class"),
    ],
)
def test_an_address_takes_any_name_of_a_class(explore, address, heading):
    expect(explore(f"#class={address}").locator("h1")).to_have_text(heading)


def test_the_picture_fits_a_phone(explore):
    page = explore("#class=shop.Refused")
    page.set_viewport_size({"width": 400, "height": 800})
    labels = page.locator(".picture b").all_text_contents()
    assert sorted(labels) == ["CardRefused", "Cart", "Overdue", "Refused", "ShopError"]
    expect(page.locator(".focus")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_members_have_their_true_origin_and_a_link_to_their_line(explore):
    files = {**PLUGINS, "system-model.toml": 'source-url = "https://example.org/main"\n'}
    page = explore("#class=Basket", files=files)
    expect(page.locator("#Inherited li", has_text="get from")).to_have_text("get from dict")
    hook = page.locator("[id='To implement'] li")
    expect(hook).to_contain_text("hook(self) from Base")
    assert "/main/plugins/shop/shop.py#L" in hook.locator("a.place").get_attribute("href")


def test_callers_unfold_and_back_restores_the_folds(explore):
    page = explore("#member=Cart.checkout")
    page.click("#Callers summary", position={"x": 5, "y": 8})
    page.click("#Callers >> text=shop.main")
    expect(page.locator("h1")).to_have_text("main")
    page.go_back()
    expect(page.locator("#Callers >> text=shop.main")).to_be_visible()


def test_a_long_list_grows_keeps_the_focus_and_is_restored(explore):
    source = "class Base: ...\n" + "".join(f"class C{n:03}(Base): ...\n" for n in range(200))
    page = explore("#class=m.Base", files={"m.py": source})
    page.click("text=196 more")
    expect(page.locator("#Descendants li").first).to_be_focused()
    page.click("text=Show more (160 left)")
    expect(page.locator("#Descendants li").nth(40)).to_be_focused()
    page.click("text=m.C150")
    expect(page.locator("h1")).to_have_text("C150")
    # As when a scroll ends just as the address changes.
    page.evaluate("addEventListener('popstate', () => dispatchEvent(new Event('scrollend')))")
    page.go_back()
    expect(page.locator("text=m.C150")).to_be_in_viewport()


def test_a_route_leads_to_its_table_and_the_data_model_is_drawn(explore):
    models = """
        from django.db import models
        class Owner(models.Model): ...
        class Item(models.Model):
            owner = models.ForeignKey(Owner, on_delete=models.CASCADE)
    """
    web = """
        from fastapi import FastAPI
        from shop.models import Item
        app = FastAPI()
        @app.get("/items")
        def items():
            return Item()
    """
    files = {"shop/__init__.py": "", "shop/models.py": models, "shop/web.py": web}
    page = explore("#tables", files=files)
    assert page.locator(".layer b").all_text_contents() == ["shop_item", "shop_owner"]
    page.fill("#search", "get /items")
    page.keyboard.press("Enter")
    page.click("#Tables a")
    expect(page.locator("#Columns")).to_contain_text("owner_id")


def test_source_text_stays_text(explore):
    page = explore("#class=shop.Refused")
    expect(page.locator(".summary")).to_have_text(MARKUP)
    expect(page.locator("dl")).to_contain_text("by pattern exception-ancestor")
    assert page.locator("img").count() == 0


def test_a_gap_has_the_advice_of_coverage_and_leads_to_its_class(explore, run, tree):
    page, advice = explore("#gaps"), "Name the base directly"
    expect(page.locator(".advice")).to_contain_text(advice)
    assert advice in run("coverage", tree(PLUGINS)).out
    page.click("main a >> text=Größe")
    expect(page.locator(".warning").first).to_contain_text("Not known: ")


def test_a_page_for_a_subfolder_says_so_and_has_all_descendants(explore):
    files = {**PLUGINS, "plugins/late/late.py": "import billing\nclass Late(billing.Overdue): ..."}
    page = explore(files=files, path="plugins/shop")
    expect(page.locator(".warning")).to_contain_text("covers plugins/shop")
    page.evaluate("location.hash = 'class=Refused'")
    page.click("#Descendants >> text=late.Late")
    expect(page.locator(".warning")).to_contain_text("lies outside plugins/shop")


def test_the_theme_follows_the_system_until_one_is_picked(explore):
    page, light, dark = explore(), "rgb(255, 255, 255)", "rgb(15, 19, 24)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.click("#theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def unfold(page, section, *names):
    """Open a trail along these names, and return the last branch."""
    branch = page.locator(f"[id='{section}']")
    for name in names:
        branch = branch.locator(f"li:has(> details > summary a[title='{name}'])").first
        branch.locator("summary").first.click(position={"x": 5, "y": 8})
    return branch


def test_calls_that_could_not_be_followed_stand_in_their_place(explore, run, tree):
    source = """
        from flask import Flask
        app = Flask(__name__)
        class Check:
            def prune(self): ...
        def record(check):
            check.prune()
            check.flip()
        @app.get("/ping")
        def ping():
            record(app.lookup())
    """
    page = explore("#handler=GET /ping", files={"web.py": source})
    branch = unfold(page, "Calls", "web.record")
    expect(branch.locator(".unknown")).to_have_text("Not followed: prune:6, flip:7")
    expect(branch.locator(".lack")).to_contain_text("Next: Annotate")
    expect(page.locator("#Tables")).to_contain_text("could not be followed")
    assert "not followed: prune:6, flip:7" in run("show", "GET /ping", tree({})).out
    branch.get_by_role("link", name="prune").click()
    page.click("#results a")
    page.click("#Callers summary")
    expect(page.locator("#Callers h2")).to_have_text("Callers 0 known")
    expect(page.locator("#Callers .lack li")).to_have_text("web.recordweb.py:6")


def test_a_filter_says_what_it_could_not_decide_and_so_do_the_gaps(explore, run, tree):
    source = """
        import vendor
        class Refused(Exception): ...
        class Timeout(vendor.Error): ...
        class Plain: ...
    """
    page = explore("#q&role=error", files={"m.py": source})
    assert rows(page) == ["Refused"]
    expect(page.locator("#undecided")).to_contain_text("For 1 more class")
    expect(page.locator("#undecided")).to_contain_text("system-model pin")
    page.click("#undecided summary")
    page.click("#undecided >> text=vendor.Error")
    expect(page.locator("#undecided li b")).to_have_text(["Timeout"])
    page.click("#undecided li a")
    mark = "Not all ancestors and members of `vendor.Error` are known."
    expect(page.locator("#Ancestors .lack")).to_contain_text(mark.replace("`", ""))
    assert mark in run("show", "Timeout", tree({})).out
    page.click("#tabs >> text=Gaps")
    expect(page.locator("main")).to_contain_text("The ancestry of 1 class ends")
    expect(page.locator("main")).not_to_contain_text("no gaps")


def test_a_complete_list_has_no_mark(explore):
    source = "class Refused(Exception): ...\ndef a(): b()\ndef b(): ...\n"
    for address in ("#q&role=error", "#class=Refused", "#function=b", "#gaps"):
        page = explore(address, files={"m.py": source})
        expect(page.locator(".lack")).to_have_count(0)
    expect(page.locator("main")).to_contain_text("There are no gaps.")


HOOKED = {
    "host/pyproject.toml": '[project]\nname = "host"\n',
    "host/host.py": """
        from importlib.metadata import entry_points
        class Base:
            def perform(self):
                self.set_up()
            def set_up(self): ...
            def read(self): ...
        class Sibling(Base):
            def again(self):
                self.set_up()
        def load():
            return entry_points(group="host.plugins")
    """,
    "dns/pyproject.toml": """
        [project]
        name = "dns"
        [project.entry-points."host.plugins"]
        dns = "dns:Dns"
    """,
    "dns/dns.py": """
        import host
        class Dns(host.Base):
            def __init__(self): ...
            def set_up(self):
                self.read()
    """,
}


def test_a_trail_crosses_from_an_override_to_its_hook_and_back(explore):
    page = explore("#member=Base.read", files=HOOKED)
    callers = unfold(page, "Callers", "dns.Dns.set_up").locator("li")
    expect(callers).to_have_count(1)  # A Sibling is never a Dns.
    expect(callers).to_contain_text("host.Base.perform through Base.set_up")
    callers.locator("a").click()
    hook = unfold(page, "Calls", "host.Base.set_up")
    expect(hook.locator("summary").first).to_contain_text("or 1 override")
    expect(hook.locator("li")).to_contain_text("dns.Dns.set_up override")


def test_a_trail_crosses_an_entry_point_both_ways(explore):
    page = explore("#member=Dns.__init__", files=HOOKED)
    group = unfold(page, "Callers", "dns.Dns", "host.plugins")
    expect(group).to_contain_text("host.plugins entry-point groupentry point")
    expect(group.locator("li")).to_contain_text("host.load lookupperhaps")
    group.locator("li a").click()
    expect(unfold(page, "Calls", "host.plugins")).to_contain_text("dns.Dns entry point")


DISPATCHED = """
    import pluggy
    from celery import shared_task
    from django.dispatch import Signal, receiver
    paid = Signal()
    spec = pluggy.HookspecMarker("shop")
    impl = pluggy.HookimplMarker("shop")
    class Way: ...
    class Cash(Way): ...
    class Debit(Way): ...
    WAYS = {"cash": Cash, "debit": Debit}
    @receiver(paid)
    def thank(**kwargs): ...
    @shared_task
    def mail(): ...
    class Specs:
        @spec
        def shop_closed(self): ...
    @impl
    def shop_closed(): ...
    def pay(manager, way):
        paid.send(sender=None)
        mail.delay()
        manager.hook.shop_closed()
        return WAYS[way]
"""


@pytest.mark.parametrize(
    ("between", "end", "label"),
    [
        (["m.paid"], "m.thank", "listener"),
        ([], "m.mail", "task"),
        (["shop_closed"], "m.shop_closed", "listener"),
    ],
)
def test_a_trail_crosses_signals_tasks_and_hooks_both_ways(explore, run, tree, between, end, label):
    page = explore("#function=pay", files={"m.py": DISPATCHED})
    branch = unfold(page, "Calls", *between)
    expect(branch).to_contain_text(f"{end} {label}")
    branch.locator(f"a[title='{end}']").click()
    expect(page.locator("h1")).to_have_text(end[2:])
    expect(unfold(page, "Callers", *between)).to_contain_text("m.pay")
    assert "m.pay  m.py:" in run("show", end, tree({})).out.partition("Also reached by")[2]


def test_a_method_that_listens_leads_on_to_its_overrides(explore):
    source = """
        class Events:
            def __init__(self): self.listeners = {}
            def connect(self, name, listener): self.listeners.setdefault(name, []).append(listener)
            def emit(self, name, *args):
                for listener in self.listeners[name]: listener(*args)
        class Collector:
            def enable(self, events: Events): events.connect("read", self.collect)
            def collect(self): ...
        class Titles(Collector):
            def collect(self): ...
        def read(events: Events): events.emit("read")
    """
    page = explore("#member=Titles.collect", files={"m.py": source})
    event = unfold(page, "Callers", "read")
    expect(event).to_contain_text("through Collector.collect")
    expect(event).to_contain_text("m.read send")


def test_a_trail_crosses_a_registry(explore):
    page = explore("#function=pay", files={"m.py": DISPATCHED})
    unfold(page, "Calls", "m.WAYS").get_by_role("link", name="m.Debit").click()
    expect(unfold(page, "Reached through", "m.WAYS")).to_contain_text("m.pay lookup")


def test_a_trail_that_leaves_the_workspace_says_so(explore):
    source = """
        import threading, vendor
        def work(): ...
        class Job(threading.Thread):
            def run(self): work()
        class Task(vendor.Task):
            def start(self): work()
    """
    page = explore("#function=work", files={"m.py": source})
    expect(unfold(page, "Callers", "m.Job.run")).to_contain_text("member of threading.Thread")
    expect(unfold(page, "Callers", "m.Task.start")).to_contain_text("system-model pin")


def test_the_map_has_a_host_that_is_outside_and_no_arrow_from_an_example(explore):
    def plugin(name, source, more=""):
        project = f'[project]\nname = "{name}"\ndependencies = ["kiln-core"]\n{more}'
        return {f"{name}/pyproject.toml": project, f"{name}/{name}/__init__.py": source}

    files = {
        "README.md": "# Glazes\n",
        **plugin("matt", "from kiln.core import Glaze\nclass Matt(Glaze): ...\n"),
        **plugin(
            "gloss",
            "import requests\nfrom kiln.core._oven import heat\ndef fire(): heat()\n",
            '[project.entry-points."kiln.glazes"]\ngloss = "gloss:fire"\n',
        ),
        "matt/matt/old.py": "import collections\nclass Old(collections.Gone): ...\n",
        "examples/demo.py": "import matt, gloss, plot\nclass Chart(plot.Chart): ...\n",
    }
    page = explore(files=files)
    expect(page.locator("h1")).to_have_text("Glazes")
    expect(page.locator(".box.host b")).to_have_text(["kiln-core"])
    arrows = page.locator(".arrow title").all_text_contents()
    assert sorted(arrows) == ["gloss → kiln-core: 1 import", "matt → kiln-core: 1 import"]
    host = page.locator(".box.host")
    assert host.bounding_box()["y"] > page.locator(".box >> text=matt").bounding_box()["y"]
    host.click()
    plugged = page.locator("[id='Extended or registered with'] summary code")
    expect(plugged).to_have_text(["kiln.core.Glaze", "kiln.glazes"])
    private = unfold(page, "Users of its private names", "gloss")
    expect(page.locator("[id='Users of its private names'] h2")).to_contain_text("1 known")
    expect(private).to_contain_text("gloss.fire calls kiln.core._oven.heat")


def test_a_diff_opens_on_its_verdicts_and_leads_to_both_signatures(explore, run, tree):
    def side(folder, signature, more):
        return {
            f"{folder}/plugins/kiln/kiln.py": f"def fire({signature}): ...\n{more}",
            f"{folder}/plugins/matt/matt.py": "import kiln\ndef dry(): kiln.fire(heat=1)\n",
            f"{folder}/plugins/gloss/gloss.py": "import kiln\nkiln.fire(1)\n",
        }

    root = tree(side("old", "heat", "def cool(): ...") | side("new", f"degrees={MARKUP!r}", ""))
    written = run("diff", root / "new", "--against", root / "old", "--format", "html")
    assert written.code == 1
    page = explore(written=written)
    expect(page.locator(".box.broken b")).to_have_text(["matt"])
    expect(page.locator("[id='Changes with no site here']")).to_contain_text("kiln.cool: removed")
    page.click(".matrix .broken")
    page.reload()
    expect(page.locator("h1")).to_have_text("1 site in matt")
    expect(page.locator(".sides del")).to_have_text(["heat"])
    expect(page.locator(".sides pre").last).to_contain_text(MARKUP)
    page.click("li >> text=matt.dry")
    expect(page.locator("#Calls")).to_contain_text("kiln.fire")
    page.click("#tabs >> text=Map")
    page.click(".box >> text=matt")
    expect(page.locator("#Sites")).to_contain_text("plugins/matt/matt.py:2")


def project(folder, name, version, source, requires=""):
    text = f'[project]\nname = "{name}"\nversion = "{version}"\ndependencies = [{requires}]\n'
    return {f"{folder}/pyproject.toml": text, f"{folder}/{name}.py": source}


def test_an_upgrade_has_users_against_causes(explore, run, tree):
    root = tree(
        project("old", "kiln", "1.0", "def fire(heat): ...\ndef cool(): ...\n")
        | project("new", "kiln", "2.0", "def fire(heat, hours): ...\ndef cool(): ...\n")
        | project("matt", "matt", "1.0", "import kiln\ndef dry(): kiln.fire(1)\n", '"kiln"')
        | project("gloss", "gloss", "1.0", "import kiln\nkiln.cool()\n", '"kiln"')
    )
    sides = "--from", root / "old", "--to", root / "new", "--users", root / "gloss"
    assert run("upgrade", root / "matt", *sides).code == 1  # The cache now has the verdicts.
    written = run("upgrade", root / "matt", *sides, "--format", "html")
    assert written.code == 1
    page = explore(written=written)
    page.set_viewport_size({"width": 400, "height": 800})
    expect(page.locator("h1")).to_have_text("kiln 1.0 to 2.0")
    expect(page.locator(".box.broken b")).to_have_text(["matt"])
    expect(page.locator(".box.fine b")).to_have_text(["gloss"])
    page.click(".matrix .broken")
    expect(page.locator(".sides pre")).to_have_text(["fire(heat)", "fire(heat, hours)"])
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    page.click("p >> text=kiln.fire")
    expect(page.locator("#Callers")).to_contain_text("An upgrade reads only the files")


def test_a_range_has_users_against_versions(explore, run, tree, tmp_path, monkeypatch):
    (index := tmp_path / "index").mkdir()
    for version, source in {"1.0": "def fire(): ...", "2.0": ""}.items():
        with zipfile.ZipFile(index / f"kiln-{version}-py3-none-any.whl", "w") as wheel:
            info = f"kiln-{version}.dist-info"
            wheel.writestr("kiln.py", source)
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
            wheel.writestr(
                f"{info}/METADATA", f"Metadata-Version: 2.1\nName: kiln\nVersion: {version}\n"
            )
            wheel.writestr(f"{info}/RECORD", "kiln.py,,\n")
    settings = {"PIP_CONFIG_FILE": "/dev/null", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(index)}
    for name, value in {**settings, "PATH": "/usr/bin:/bin"}.items():
        monkeypatch.setenv(name, value)
    root = tree(project("matt", "matt", "1.0", "from kiln import fire\n", '"kiln"')) / "matt"
    arguments = "--from", "kiln==1.0", "--range", "kiln>=1", "--format", "html"
    page = explore(written=run("upgrade", root, *arguments))
    expect(page.locator(".matrix").first.locator("tr")).to_have_text(
        ["matt", "1.0fine", "2.0broken"]
    )
    page.click(".matrix >> text=broken")
    expect(page.locator("h1")).to_have_text("1 site in matt with 2.0")
    expect(page.locator(".sides pre")).to_have_text(["kiln.fire", "(not there)"])


def test_a_tree_without_classes(explore):
    expect(explore(files={"m.py": "x = 1\n"}).locator(".box")).to_have_text("m.py")
