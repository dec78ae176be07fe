"""An artwork's `author`, `date` and `language`."""

import datetime
import json
from xml.etree import ElementTree

import pytest


def test_credits_are_kept_in_the_picture(site):
    dates = {"1862-05-01": datetime.date(1862, 5, 1), "1862": 1862, "about 1862": "about 1862"}
    for number, date in enumerate(dates.values()):
        site.artwork(
            f"w{number}", "A heron.", form="score", author="Anon", date=date, language="en-GB"
        )
    site.run()
    for number, written in enumerate(dates):
        recipe = ElementTree.fromstring(site.page(f"w{number}/art.svg")).find(
            ".//{urn:noken}recipe"
        )
        credits = {"author": "Anon", "date": written, "language": "en-GB"}
        assert credits.items() <= json.loads(recipe.text)["settings"].items()


@pytest.mark.parametrize(
    ("key", "value"),
    [("date", True), ("date", 18.62), ("date", " "), ("language", "French"), ("language", "pt_BR")],
)
def test_a_bad_credit_is_explained(site, key, value):
    site.artwork("work", **{key: value})
    assert f"work.md: {key}: {value!r} is not a" in site.fail()
