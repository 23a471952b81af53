"""The page when things are many, long, slow or broken, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

import awacate
from awacate.web import Limits

pytestmark = pytest.mark.xdist_group("web")
SPORT = "El equipo ganó el partido con dos goles, dijo el entrenador"
WEATHER = "Mañana habrá lluvia y viento, y bajarán las temperaturas"


def classify(page, text):
    page.get_by_label("Paste a text").fill(text)
    page.keyboard.press("Control+Enter")


def drop(page, *paths):
    """As the desktop does it: a script cannot make a folder."""
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in "dragEnter", "dragOver", "drop":
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 99, "y": 99, "data": data})


def test_behind_nginx_with_a_token_under_a_prefix(page, serve, proxy):
    service = serve(token="año €")
    port = proxy(service)
    page.goto(f"http://news.test:{port}/topics/")
    expect(page.locator("#problem")).to_have_text("Enter this service's access token.")
    for token, place, said in (
        ("ano", "#problem", "That token is wrong."),
        ("año €", "#accepted", "The token is accepted."),
    ):
        page.get_by_label("Access token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(place)).to_have_text(said)
    expect(page.locator("#problem")).to_be_empty()
    classify(page, SPORT)
    expect(page.locator("#verdict")).to_have_text("Filed under sport")
    page.locator("#file").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"a" * 1_100_000}
    )
    expect(page.locator("#problem")).to_contain_text("larger than the proxy")
    service.stop()
    classify(page, WEATHER)
    expect(page.locator("#problem")).to_have_text(
        "The service is not answering behind its proxy (HTTP 502)."
    )


def test_nginx_lets_in_no_other_site_and_no_rebound_name(page, service, proxy):
    port = proxy(service)
    page.goto(f"http://localhost:{port}/topics/")
    classify(page, SPORT)
    expect(page.locator("#verdict")).to_have_text("Filed under sport")
    page.goto(f"http://rebound.test:{port}/topics/")
    classify(page, SPORT)
    expect(page.locator("#problem")).to_contain_text("Set AWACATE_TOKEN")


def test_another_site_cannot_borrow_the_pages_header(page, serve):
    seen = []

    def noting(app):
        async def noted(scope, receive, send):
            async def note(message):
                if scope.get("path") == "/classify" and "status" in message:
                    seen.append((scope["method"], message["status"]))
                await send(message)

            await app(scope, receive, note)

        return noted

    port = serve(around=noting).base_url.port
    page.goto(f"http://other.test:{port}/health")
    page.evaluate(
        """async address => {
            const asked = { method: "POST", body: "{}", headers: { "X-Awacate-Page": "1" } };
            for (const mode of ["cors", "no-cors"])
                await fetch(address, { ...asked, mode }).catch(String);
        }""",
        f"http://news.test:{port}/classify",
    )
    assert seen == [("OPTIONS", 403), ("POST", 403)]


def test_each_label_has_its_probability_and_its_words(page, serve, many_labels):
    path, words = many_labels
    page.goto(str(serve(path).base_url))
    classify(page, " ".join(words[:8]))
    expect(page.locator("#scores li.given")).to_have_count(8)
    for word in words[:8]:
        row = page.locator("#scores li", has=page.get_by_title(word, exact=True))
        expect(row).to_contain_text(f"%{word}")
    for word in words[0], words[7]:
        page.get_by_role("button", name=word).click()
        expect(page.locator("#explained")).to_have_text(word)
        assert word in page.locator("#marked mark.for").all_text_contents()


def test_no_old_verdict_stays_and_it_shows_when_it_is_busy(page, service):
    page.goto(str(service.base_url))
    classify(page, SPORT)
    expect(page.locator("#verdict")).to_be_visible()
    held = []
    page.route("**/classify", lambda route: held.append(route))
    with page.expect_request("**/classify"):
        page.get_by_role("button", name="Classify").click()
    expect(page.locator("#busy")).to_be_visible()
    expect(page.locator("#verdict")).to_be_hidden()
    held[0].abort()
    expect(page.locator("#problem")).to_have_text("The service cannot be reached.")
    for part in "#verdict", "#reasons", "#busy":
        expect(page.locator(part)).to_be_hidden()


def test_a_text_pasted_during_a_slow_upload_wins(page, service):
    page.goto(str(service.base_url))
    page.route("**/text?*", lambda route: None)
    with page.expect_request("**/text?*"):
        page.locator("#file").set_input_files(
            {"name": "a.txt", "mimeType": "text/plain", "buffer": WEATHER.encode()}
        )
    with page.expect_event("requestfailed", lambda request: "/text?" in request.url):
        classify(page, SPORT)
    expect(page.locator("#verdict")).to_have_text("Filed under sport")
    expect(page.locator("#text")).to_have_value(SPORT)
    expect(page.locator("#problem")).to_be_empty()


def test_every_item_of_every_dropped_file_is_answered(page, service, tmp_path):
    items = "".join(f"<item><description>{t}</description></item>" for t in (SPORT, WEATHER, SPORT))
    (tmp_path / "feed.xml").write_text(f"<rss><channel>{items}</channel></rss>", "utf-8")
    (tmp_path / "<b>.txt").write_text(WEATHER, "utf-8")
    (tmp_path / "broken.xml").write_text("<a><text>x</b>")
    (tmp_path / "folder").mkdir()
    page.goto(str(service.base_url))
    drop(page, tmp_path / "folder")
    expect(page.locator("#problem")).to_contain_text("This is a folder")
    drop(page, *(tmp_path / name for name in ("broken.xml", "feed.xml", "<b>.txt")))
    expect(page.locator("#items li")).to_contain_text(
        ["XML cannot be read", *["Filed under sport", "Filed under weather"] * 2]
    )
    expect(page.locator("#marked")).to_have_text(SPORT)
    page.get_by_role("button", name="<b>.txt").click()
    expect(page.locator("#verdict")).to_have_text("Filed under weather")
    expect(page.locator("#marked")).to_have_text(WEATHER)
    page.get_by_role("button", name="broken.xml").click()
    expect(page.locator("#problem")).to_contain_text("XML cannot be read")
    expect(page.locator("#verdict")).to_be_hidden()


def test_a_long_text_has_a_verdict_and_says_how_much_is_marked(page, service, serve):
    page.goto(str(service.base_url))
    # Spaces are the quickest to lay out.
    text = SPORT + " " * (1_200_000 - len(SPORT))
    page.locator("#file").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": text.encode()}
    )
    expect(page.locator("#verdict")).to_have_text("Filed under sport", timeout=30_000)
    expect(page.locator("#extent")).to_contain_text("The first 100,000 of 1,200,000 characters")
    page.goto(str(serve(limits=Limits(explained_characters=10)).base_url))
    classify(page, SPORT)
    expect(page.locator("#verdict")).to_have_text("Filed under sport")
    expect(page.locator("#meaning")).to_contain_text("No words could be marked")


def test_a_precision_that_cannot_be_promised_is_given_as_the_reason(page, serve, news, tmp_path):
    awacate.CategorisationSystem().train(news[::3]).save(tmp_path / "small")
    service = serve(tmp_path / "small")
    record = service.post("/classify", json={"text": SPORT, "min_precision": 0.99}).json()
    assert record["reason"] == "cannot be promised"
    page.goto(str(service.base_url))
    page.get_by_label("File at").select_option("0.99")
    classify(page, SPORT)
    expect(page.locator("#verdict")).to_have_text("Sent for review: cannot be promised")
    expect(page.locator("#why")).to_contain_text("do not bear out that precision")


def test_direction_goes_by_most_letters_and_the_verdict_comes_into_view(page, service):
    page.set_viewport_size({"width": 320, "height": 480})
    page.goto(str(service.base_url))
    for text, direction in (
        ("BBC: فاز الفريق بالمباراة النهائية أمس في الملعب equipo", "rtl"),
        (f"الجزيرة: {SPORT}", "ltr"),
    ):
        classify(page, text)
        expect(page.locator("#verdict")).to_be_in_viewport(ratio=1)
        for part in "#text", "#marked":
            expect(page.locator(part)).to_have_css("direction", direction)


def test_scores_that_are_not_probabilities_have_no_bars(page, serve, news, tmp_path):
    awacate.CategorisationSystem.from_config("fast").train(news).save(tmp_path / "fast")
    page.goto(str(serve(tmp_path / "fast").base_url))
    classify(page, SPORT)
    expect(page.locator("#scores li").first).to_contain_text(re.compile(r"sport-?\d\.\d\d"))
    assert page.locator("#scores .track").count() == 0
