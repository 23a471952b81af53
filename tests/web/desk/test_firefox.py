"""The main ways through the desk, in real Firefox."""

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("desk")]
ENTER = "\ue007"


def test_start_label_undo_browse_and_overview(firefox, desk, pile, news):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def containing(id, text):
        return firefox.find_element("xpath", f"//*[@id='{id}' and contains(., '{text}')]")

    def press(*keys):
        id, typing = (
            find("#document[data-id]").get_attribute("data-id"),
            firefox.actions.sequence("key", "keys"),
        )
        typing.send_keys("".join(keys)).perform()
        find(f"#label[aria-busy=false] #document:not([data-id='{id}'])")
        return id

    desk.add(pile)
    firefox.navigate(str(desk.client.base_url))
    find("#start:not([hidden]) #names").send_keys("sport: gol*\nweather")
    find("#start-form .primary").click()
    first, second = press("2"), press("1")
    press("u")
    assert press("/", "politics", ENTER) == second  # Firefox would take / for its own search.
    assert [desk.labels()[id] for id in (first, second)] == [["weather"], ["politics"]]

    find("nav [href='#browse']").click()
    find("#browse:not([hidden]) #query").send_keys("del")
    count = len(desk.ask("browse", text="del")["matches"])
    firefox.find_element("xpath", f"//*[@id='found' and . = '{count} documents']")
    find("#all").click()
    find("#bulk-picker input").send_keys(f"wea{ENTER}")
    containing("done", f"Labelled {count} documents as weather")

    desk.add(news)
    desk.work()
    find("nav [href='#overview']").click()
    containing("overview", "Weakest categories")
    assert find("#overview svg").rect["height"] > 50
    assert find("#problem").text == ""
