"""A probe's words, from a file as people type it and spreadsheets save it."""

import pytest

from generator.errors import NokenError
from generator.kinds import KINDS
from generator.source.documents import load_site
from tests.conftest import Site

TEN = ["fool", "king", "moon", "bees", "clock", "town", "bread", "river", "thief", "radio"]


def read(folder, text, name="words.txt"):
    site = Site(folder, "never/loaded")
    site.write(name, text)
    site.exhibit("probe", "probe", words=name)
    return load_site(site.source, KINDS).exhibit("probe").settings.words


@pytest.mark.parametrize(
    ("typed", "entries"),
    [
        ("नदी, पानी", ["नदी", "पानी"]),
        ("ice cream\nwill-o’-the-wisp", ["ice cream", "will-o’-the-wisp"]),
        ("ice cream, hot dog;tea", ["ice cream", "hot dog", "tea"]),
        ("jester # mine, not yours\nclown,#too\n  # and this", ["jester", "clown"]),
        (
            "1. jester\n2)clown\n(3)\tjoker\nd) wit\n5、河",
            ["jester", "clown", "joker", "wit", "河"],
        ),
        ("1. jester 2. clown", ["jester", "clown"]),
        ("C++, C#, .NET, 1984, 3.14", ["C++", "C#", ".NET", "1984", "3.14"]),
        ("河，山、海；雨", ["河", "山", "海", "雨"]),
        ("- jester\n• clown\n* 'wit'\n- [x] “joker”.", ["jester", "clown", "wit", "joker"]),
        ('sep=;\n"# mine";;\n"ice cream";"tea, jam";\n;;', ["ice cream", "tea", "jam"]),
        ("```csv\n\x1b[32mthé\x1b[0m\n```", ["thé"]),
        ("ice cream\ttea\t\tjam", ["ice cream", "tea", "jam"]),
        ("Drinks: tea / cof\xadfee", ["Drinks", "tea", "coffee"]),
    ],
)
@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
def test_entries_are_read_as_meant(tmp_path, typed, entries, name):
    assert read(tmp_path, "\n".join([typed, *TEN]), name) == entries + TEN


@pytest.mark.parametrize("per_line", [3, 4, 9, 10])
def test_spaces_alone_can_separate_words(tmp_path, per_line):
    lines = [" ".join(TEN[start : start + per_line]) for start in range(0, 10, per_line)]
    assert read(tmp_path, "\n".join(["# Mine, all mine", *lines])) == TEN


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (
            "\nfool king\nmoon bees\ntown",
            "a.txt",
            "line 2 of a.txt, `fool king` could be one entry",
        ),
        (f"fool, king\n{' '.join(TEN)}", "a.txt", "line 2 of a.txt"),
        ("word,count\n" + ",12\n".join(TEN) + ",3", "a.csv", "a column of numbers"),
        ("# only this", "a.txt", "holds no words"),
        ("<p>fool</p>", "a.html", "not a list of words"),
    ],
)
def test_a_doubtful_list_is_refused(tmp_path, text, name, message):
    with pytest.raises(NokenError, match=message):
        read(tmp_path, text, name)
