"""The page and the reports, in real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import awacate

pytestmark = pytest.mark.xdist_group("web")
MARKUP = "<img src=x onerror=alert(1)><b>x</b>"


def classify(page, text):
    page.get_by_label("Paste a text").fill(text)
    page.keyboard.press("Control+Enter")


def test_from_the_keyboard_a_text_is_filed_with_its_words_marked(page, service):
    page.goto(str(service.base_url))
    text = f"⚽😀 {MARKUP} El equipo ganó el partido con dos goles, dijo el entrenador"
    expect(page.locator("#text")).to_be_focused()  # Browsers give autofocus after the load.
    page.keyboard.insert_text(text)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text("Filed under sport")
    expect(page.locator("#language")).to_have_text("Spanish")
    expect(page.locator("#scores li").first).to_contain_text("%")
    assert page.locator("#marked").text_content() == text
    assert "equipo" in page.locator("#marked mark.for").all_text_contents()
    assert page.locator("main img, main b").count() == 0


def test_right_to_left_text_that_was_not_learnt_goes_for_review(page, service):
    page.goto(str(service.base_url))
    classify(page, "فاز الفريق بالمباراة النهائية أمس في الملعب equipo")
    expect(page.locator("#verdict")).to_have_text("Sent for review: language not learnt")
    expect(page.locator("#language")).to_have_text("Arabic (not learnt)")
    expect(page.locator("#marked")).to_have_css("direction", "rtl")


def test_a_dropped_file_is_read_in_its_own_encoding(page, service):
    page.goto(str(service.base_url))
    html = "<meta charset=windows-1252><p>Mañana habrá lluvia y viento</p><script>no()</script>"
    data = page.evaluate_handle(
        """bytes => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], "a.html"));
            return data;
        }""",
        list(html.encode("cp1252")),
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": data})
    expect(page.locator("#text")).to_have_value("Mañana habrá lluvia y viento")
    expect(page.locator("#scores li").first).to_contain_text("weather")


def test_the_demo_serves_and_the_page_asks_for_a_token(page, start):
    with start("demo", "--serve", env={"AWACATE_TOKEN": "secret", "BROWSER": "true"}) as service:
        page.goto(str(service.base_url))
        page.get_by_label("Access token").fill("secret")
        classify(page, "Bihar euria eta haizea izango dira")
        expect(page.locator("#scores li").first).to_contain_text("weather")


def test_the_reports_stand_alone_and_keep_text_as_text(page, run, news, tmp_path):
    marked = [
        {"text": f"{MARKUP} {d.text}", "label": d.labels[0] + MARKUP, "language": d.language}
        for d in news
    ]
    awacate.CategorisationSystem().train(marked[:120]).save(tmp_path / "model")
    (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, marked[120:])))
    run("evaluate", "model", "test.jsonl", "--report", "evaluation.html")
    compared = run(
        "compare",
        "test.jsonl",
        "--config",
        "fast",
        "--learning-curve",
        "--report",
        "comparison.html",
        "--json",
    )
    curve = json.loads(compared.stdout)["rows"][0]["learning_curve"]
    assert [point["documents"] for point in curve] == [12, 24, 48, 96]
    assert curve[0]["micro_f1"] < curve[-1]["micro_f1"]
    assert set(curve[0]["languages"]) == {"es", "eu"}
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for name, charts in ("comparison", 1), ("evaluation", 3):
        page.goto((tmp_path / f"{name}.html").as_uri())
        assert (page.locator("svg").count(), page.locator("img").count()) == (charts, 0)
        expect(page.get_by_role("rowheader", name=f"sport{MARKUP}")).to_be_visible()
        expect(page.get_by_role("rowheader", name="Basque (eu)")).to_be_visible()
        expect(page.locator(".about")).to_contain_text(
            re.compile(r"Corpustest.jsonlDate\d{4}-\d\d")
        )
        expect(page.locator(".weakest")).to_contain_text(f"{MARKUP} (F1 ")
        expect(page.locator(".track > *").first).to_have_css("print-color-adjust", "exact")
        assert "0.00 s" not in page.content()
    expect(page.locator(".about dd").first).to_have_text(
        "model (6 labels, learnt from 120 documents)"
    )
    assert page.locator(".mistake mark.for").count() > 0
    assert len(requests) == 2


def test_a_file_can_be_read_again_in_another_encoding(page, service):
    page.goto(str(service.base_url))
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": "Mañana llueve".encode("cp850")}
    page.locator("#file").set_input_files(file)
    page.get_by_label("Read as").select_option("cp850")
    expect(page.locator("#text")).to_have_value("Mañana llueve")
