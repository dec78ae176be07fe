"""One visit in Firefox. Playwright drives only its own build, so Mozilla's driver is used."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

FIREFOX = shutil.which("firefox-esr")


@pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not installed")
def test_a_word_is_found_read_and_saved(small, tmp_path):
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    folders = {"workspace": str(tmp_path), "gecko_log": str(tmp_path / "gecko.log")}
    firefox = Marionette(bin=FIREFOX, port=0, headless=True, prefs=saving, **folders)
    wait = Wait(firefox, timeout=30)

    def find(selector):
        return wait.until(lambda _: firefox.find_elements(By.CSS_SELECTOR, selector))[0]

    try:
        firefox.start_session()
        firefox.navigate((small.gallery / "search.html").as_uri())
        find("#query").send_keys("“hawthorn” father")
        find("#results a[href*='/path/']").click()
        assert find(".lit .found").text == "father"
        assert firefox.get_url().endswith("path/index.html?word=2")

        find("[data-control=next]").click()
        assert find(".lit").text == find(".lede a").text
        assert find(".halo").get_attribute("d")
        find("[data-light=theme-1]").click()
        assert find(".lighted").text.lower() in small.data("path")["themes"][0]["words"]
        find("[data-control=play]").click()
        assert find(".read + .read").text == "father"
        find("[data-control=close]").click()
        find("[download='path.png']").click()
        saved = tmp_path / "path.png"
        wait.until(lambda _: saved.exists() and saved.read_bytes().startswith(b"\x89PNG"))
    finally:
        firefox.cleanup()
