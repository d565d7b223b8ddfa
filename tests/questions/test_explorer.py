"""The explorer in headless Chromium. Any script error or request fails the test."""

import shutil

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

    def open_page(address="", files=PLUGINS, path="."):
        assert run("html", tree(files) / path, "-o", file).code == 0
        page = context.new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(file.as_uri()) or trouble.append(r.url))
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    context.close()
    assert trouble == []


def rows(page):
    return page.locator("#list a b").all_text_contents()


def test_classes_are_grouped_by_role_and_those_without_come_last(explore):
    groups = explore().locator("#list .group").all_text_contents()
    assert (groups[0], groups[-1]) == ("error (4)", "role unknown (1)")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("refused", ["Refused", "CardRefused"]),
        ("billing config", ["Config"]),
        ("checkout", ["Cart"]),
        ("shop.Cart", ["Cart"]),
        ("BaseException", ["BaseException"]),
        ("(*", []),
    ],
)
def test_search_ranks_names_and_finds_members(explore, query, expected):
    page = explore()
    page.fill("#search", query)
    assert rows(page) == expected


def test_filters_combine(explore):
    page = explore()
    page.select_option("#kind", "dataclass")
    assert rows(page) == ["Cart"]
    page.select_option("#kind", "class")
    page.select_option("#unit", "billing")
    assert sorted(rows(page)) == ["Config", "Overdue"]
    page.select_option("#group", "error")
    assert rows(page) == ["Overdue"]
    expect(page.locator("#count")).to_have_text("1 of 8 classes")


def test_the_keyboard_alone_finds_and_opens_a_class(explore):
    page = explore()
    page.focus("#theme")
    page.keyboard.type("/refused")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("CardRefused")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Refused")
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    expect(page.locator("#search")).to_be_focused()
    assert len(rows(page)) == 8
    page.keyboard.type("/cart")
    expect(page.locator("#search")).to_have_value("cart")


def test_a_card_has_an_address_that_survives_reloading_and_going_back(explore):
    page = explore()
    page.click("#list >> text=Größe")
    page.reload()
    expect(page.locator("h1")).to_have_text("Größe")
    page.go_back()
    expect(page.locator("main")).to_contain_text("8 classes")


@pytest.mark.parametrize(
    ("address", "heading"),
    [
        ("billing:billing.Config", "Config"),
        ("shop.Cart", "Cart"),
        ("builtins.Exception", "Exception"),
        ("gone%", "No such class"),
    ],
)
def test_an_address_takes_a_name_with_or_without_its_unit(explore, address, heading):
    expect(explore(f"#class={address}").locator("h1")).to_have_text(heading)


def test_the_picture_links_parents_subclasses_and_users(explore):
    page = explore("#class=shop.Refused")
    labels = page.locator("svg a text").all_text_contents()
    assert sorted(labels) == ["CardRefused", "Cart", "Overdue", "Refused", "ShopError"]
    page.locator("svg a", has_text="Cart").click()
    expect(page.locator("main")).to_contain_text("total: int")


def test_a_card_explains_its_role_and_unfolds_what_it_inherits(explore):
    page = explore("#class=shop.Refused")
    expect(page.locator("dl")).to_contain_text("by pattern exception-ancestor")
    page.click("text=1 inherited member")
    expect(page.locator("details")).to_contain_text("explain(self)")


def test_source_text_stays_text(explore):
    page = explore("#class=shop.Refused")
    expect(page.locator(".summary")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0


def test_a_gap_leads_to_its_card(explore):
    page = explore()
    page.click("#gaps")
    page.click("main >> text=Größe")
    expect(page.locator(".warning").first).to_contain_text("Not known: ")


def test_path_selects_the_list_but_relatives_stay_in_reach(explore):
    page = explore("#class=billing.Overdue", path="plugins/billing")
    assert sorted(rows(page)) == ["Config", "Overdue"]
    page.click("ol >> text=shop.ShopError")
    expect(page.locator("main")).to_contain_text("explain(self)")


def test_the_theme_follows_the_system_until_one_is_picked(explore):
    page, light, dark = explore(), "rgb(255, 255, 255)", "rgb(15, 19, 24)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.click("#theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_a_large_model_draws_only_what_is_in_view(explore):
    source = "class Base: ...\n" + "".join(f"class C{n:04}(Base): ...\n" for n in range(2000))
    page = explore("#class=m.Base", files={"m.py": source})
    assert page.locator("*").count() < 600
    expect(page.locator("svg")).to_contain_text("1,996 more")
    page.click("text=Show more (1,950 left)")
    expect(page.locator("main")).to_contain_text("m.C0499")
    page.evaluate("document.getElementById('viewport').scrollTop = 1e9")
    expect(page.locator("#list a").last).to_be_in_viewport()
    expect(page.locator("#list")).to_contain_text("C1999")


def test_a_tree_without_classes(explore):
    expect(explore(files={"m.py": "x = 1\n"}).locator("#count")).to_have_text("0 of 0 classes")
