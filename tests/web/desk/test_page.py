"""The desk's page, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from awacate import Document

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("desk")]
MARKUP = "<img src=x onerror=alert(1)><b>x</b>"


def shown(page):
    expect(page.locator("#document[data-id]")).to_be_visible()
    return page.locator("#document").get_attribute("data-id")


def press(page, key):
    """Returns the id of the document that was decided on, once another is shown."""
    id = shown(page)
    page.keyboard.press(key)
    page.wait_for_selector(f"#label[aria-busy=false] #document:not([data-id='{id}'])")
    return id


def pick(page, box, typed):
    page.get_by_role("combobox", name=box).fill(typed)
    page.keyboard.press("Enter")


def go(page, view):
    page.get_by_role("navigation").get_by_text(view).click()
    expect(page.locator(f"#{view.lower()}")).to_be_visible()


def test_from_naming_the_categories_to_labelling_by_keyboard(page, desk, pile):
    desk.add(pile)
    page.goto(str(desk.client.base_url))
    page.get_by_label("Your name").fill("first editor")
    page.get_by_label("Name the categories").fill("Sport: gol*, partido\n\nWeather")
    page.get_by_text("Start labelling").click()
    first, skipped, none = press(page, "2"), press(page, "s"), press(page, "0")
    assert press(page, "u") != none == shown(page)
    page.keyboard.press("/")
    page.keyboard.type("Science")
    assert press(page, "Enter") == none
    both = shown(page)
    for key, option in enumerate(page.locator("#options button").all(), 1):
        if (option.get_attribute("aria-pressed") == "true") != (key < 3):
            page.keyboard.press(f"Shift+Digit{key}")
            expect(option).to_have_attribute("aria-pressed", str(key < 3).lower())
    press(page, "Enter")
    labels = desk.labels()
    assert [labels[first], labels[skipped], labels[none]] == [["Weather"], None, ["Science"]]
    assert sorted(labels[both]) == ["Sport", "Weather"]
    assert {own["who"] for own in desk.decisions()} == {"first editor"}
    expect(page.locator("#counts")).to_have_text("3 of 240 labelled")


def test_text_stays_text_and_runs_from_the_right_where_it_should(page, desk):
    text = f"BBC: فاز الفريق بالمباراة النهائية أمس في الملعب الكبير وسط المدينة القديمة {MARKUP}"
    desk.add([Document(text, MARKUP, MARKUP, "عنوان 😀", fields={MARKUP: MARKUP})])
    page.goto(f"{desk.client.base_url}#label/1")
    expect(page.locator("#text")).to_have_text(text)
    expect(page.locator("#text")).to_have_css("direction", "rtl")
    expect(page.locator("#title")).to_have_text("عنوان 😀")
    for view in "Browse", "Categories":
        go(page, view)
        expect(page.locator(f"#{view.lower()} li").first).to_contain_text(MARKUP)
    assert page.locator("main img, main b").count() == 0


def test_a_label_that_is_not_saved_says_so_and_keeps_its_document(page, desk, pile):
    desk.add(pile[:5])
    desk.name("x", "y")
    page.goto(str(desk.client.base_url))
    id = shown(page)
    page.route("**/page/label", lambda route: route.abort(), times=1)
    page.keyboard.press("1")
    expect(page.locator("#problem")).to_have_text("The service cannot be reached.")
    desk.ask("/corrections", who="another", corrections=[{"id": id, "labels": ["y"]}])
    page.keyboard.press("1")
    expect(page.locator("#problem")).to_contain_text("another has labelled this")
    expect(page.locator("#why")).to_contain_text("Labelled by another: y")
    assert press(page, "1") == id
    assert desk.labels()[id] == ["x"]


def test_browsing_relabelling_many_and_changing_categories(page, desk, news):
    desk.add(news)
    page.goto(f"{desk.client.base_url}#browse")
    page.get_by_label("Search").fill("lluvia*")
    found, before = desk.found("lluvia*"), desk.labels()
    expect(page.locator("#rows li")).to_have_count(len(found))
    expect(page.locator("#rows mark").first).to_have_text(re.compile("lluvia", re.I))
    page.locator("#all").check()
    pick(page, "Choose a category", "Rain")
    expect(page.locator("#rows .chip")).to_have_text(["Rain"] * len(found))
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text("utf-8").count(",Rain,") == len(found)
    page.locator("#bulk-undo").click()
    expect(page.locator("#done")).to_contain_text("changed back")
    assert desk.labels() == before

    go(page, "Categories")
    page.get_by_label("Edit weather").click()
    pick(page, "The category to keep", "rain")
    page.get_by_role("button", name="Merge").click()
    page.get_by_label("Edit Rain").click()
    page.get_by_label("Name", exact=True).fill("Eguraldia")
    page.keyboard.press("Enter")
    page.locator("#category-rows li", has_text="Eguraldia").get_by_text("40 documents").click()
    expect(page.locator("#found")).to_have_text("40 documents")
    page.locator("#rows a").first.click()
    shown(page)
    page.keyboard.press("0")
    expect(page.locator("#found")).to_have_text("39 documents")


def test_a_vocabulary_is_searched_and_several_labels_are_given(page, desk, pile):
    desk.add(pile[:3])
    page.goto(str(desk.client.base_url))
    page.locator("#start .multi-label").check()
    rows = "\n".join(f"t{n},Topic number {n}" for n in range(3000))
    file = {"name": "topics.csv", "mimeType": "text/csv", "buffer": f"label,name\n{rows}".encode()}
    page.locator("#vocabulary").set_input_files(file)
    shown(page)
    for number in 2718, 314:
        pick(page, "Find or add a category", f"number {number}")
        expect(page.locator("#options [aria-pressed=true]").last).to_contain_text(str(number))
    id = press(page, "Enter")
    assert desk.labels()[id] == ["t2718", "t314"]


def test_the_overview_and_putting_a_model_back(page, desk, news, pile):
    desk.add(news[:100])
    desk.work()
    desk.add([*news[:180], *pile[180:]])
    desk.work()
    page.goto(str(desk.client.base_url))
    expect(page.locator("#document mark.for").first).to_be_visible()
    go(page, "Overview")
    for text in (
        "held-out documents",
        "Weakest categories",
        "Basque",
        "The last doubling",
        "No change",
    ):
        expect(page.locator("#overview")).to_contain_text(text)
    page.get_by_role("button", name="Put back").click()
    expect(page.locator("tr", has_text="Model 1")).to_contain_text("Live")


def test_the_demo_behind_a_proxy_with_a_token(page, start, proxy):
    with start("demo", "--desk", env={"AWACATE_TOKEN": "secret", "BROWSER": "true"}) as client:
        page.goto(f"http://desk.test:{proxy(client)}/topics/")
        page.get_by_label("Access token").fill("secret")
        page.keyboard.press("Enter")
        press(page, "1")
        expect(page.locator("#counts")).to_have_text("81 of 240 labelled")
        expect(page.locator("#model-state")).to_contain_text("F1", timeout=60_000)


def test_enter_accepts_after_a_click_on_undo(page, desk):
    desk.add([Document(f"rain {n}", id=n) for n in range(4)])
    desk.name("rain", "sun")
    page.goto(str(desk.client.base_url))
    ids = press(page, "2"), press(page, "2")
    page.locator("#undo").click()
    page.wait_for_selector(f"#label[aria-busy=false] #document[data-id='{ids[1]}']")
    press(page, "Enter")
    assert [desk.labels()[int(id)] for id in ids] == [["sun"], ["rain"]]


def test_a_key_cannot_label_the_document_from_before_while_another_opens(page, desk):
    desk.add([Document("one", id="a"), Document("two", id="b")])
    desk.name("x", "y")
    page.goto(f"{desk.client.base_url}#label/1")
    shown(page)
    go(page, "Browse")
    waiting = []
    page.route("**/page/open_document", lambda route: waiting.append(route))
    page.locator("#rows a", has_text="two").click()
    expect(page.locator("#browse")).to_be_hidden()
    page.keyboard.press("1")
    while not waiting:
        page.wait_for_timeout(10)
    waiting[0].continue_()
    expect(page.locator("#text")).to_have_text("two")
    assert desk.decisions() == []


def test_a_document_that_another_page_lets_go_shows_by_itself(page, desk):
    desk.add([Document("one", id="a")])
    desk.name("x")
    desk.next("another")
    page.goto(str(desk.client.base_url))
    expect(page.locator("#nothing-left")).to_be_visible()
    desk.next("another", language="none")
    expect(page.locator("#text")).to_have_text("one", timeout=20_000)
