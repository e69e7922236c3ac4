"""One walk through the page in a second engine: headless Firefox, driven by Marionette."""

import shutil

import pytest

marionette = pytest.importorskip("marionette_driver.marionette")
driver = pytest.importorskip("marionette_driver")

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(FIREFOX is None, reason="no Firefox on PATH")


@pytest.fixture
def firefox(tmp_path):
    browser = marionette.Marionette(
        bin=FIREFOX,
        headless=True,
        port=0,
        gecko_log=str(tmp_path / "firefox.log"),
        prefs={"network.dns.disabled": True},
    )
    try:
        browser.start_session()
        browser.timeout.implicit = 30
        browser.set_window_rect(width=1280, height=900)
        yield browser
    finally:
        browser.cleanup()


def test_search_quotations_map_and_back_button(firefox, letters_report):
    def find(selector):
        return firefox.find_element("css selector", selector)

    firefox.navigate(letters_report.as_uri() + "#word=River")
    assert find("#labels .chosen").text == find("#word").text == "river"
    assert len(firefox.find_elements("css selector", "#neighbours tbody tr")) == 10

    find("#query").clear()
    find("#query").send_keys("Music", driver.keys.Keys.ENTER)
    assert find("#quotations blockquote").text == "“Rain, Music!” and music, again."
    neighbour = find("#labels .near")
    word = neighbour.text
    neighbour.click()
    driver.Wait(firefox, 30).until(lambda _: find("#word").text == word)

    firefox.go_back()
    driver.Wait(firefox, 30).until(lambda _: find("#word").text == "music")
