"""An author's text comes out as its words, whatever saved it. The samples are model-written."""

import pytest

from generator.errors import NokenError
from generator.kinds import KINDS
from generator.source.documents import load_site
from tests.conftest import Site

CZECH = (
    "Řeka teče pomalu kolem starého mlýna. Děti si hrají na břehu až do večera.\n"
    "Babička peče chléb každou sobotu. Na střeše sedí dvě vrány."
)
TURKISH = (
    "Irmak eski değirmenin yanından yavaşça akıyor. Çocuklar akşama kadar kıyıda oynuyor.\n"
    "Ninem her cumartesi ekmek pişirir. Yarın ilk kar yağacak."
)
FRENCH = (
    "Le facteur a perdu sa clé près de l’église. Les élèves récitent une fable à voix basse.\n"
    "Même le chat préfère la cave. Voilà pourquoi on dîne très tard, l’été."
)
RUSSIAN = "Река медленно течёт мимо старой мельницы.\nДети играют на берегу до вечера."
JAPANESE = "川は古い水車のそばをゆっくり流れる。\n子供たちは夕方まで岸で遊ぶ。"
CHINESE = "河水慢慢流过旧磨坊。孩子们在岸边玩到傍晚。\n奶奶每个星期六都烤面包。"


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site", "never/loaded")


def words(site, name):
    return load_site(site.source, KINDS).exhibit(name).settings._words


def added(site, content, suffix=".txt"):
    """What the model would read after `noken add`."""
    file = site.folder / f"poem{suffix}"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    site.run("add", file)
    return words(site, "poem")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CZECH, "cp1250"),
        (CZECH, "iso8859-2"),
        (CZECH, "utf-16-le"),
        (RUSSIAN, "utf-16-be"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        (TURKISH, "cp1254"),
        (FRENCH, "cp1252"),
        (JAPANESE, "iso2022-jp"),
        (JAPANESE, "shift-jis"),
        (JAPANESE, "euc-jp"),
        (CHINESE, "gbk"),
        *((short, "cp1252") for short in ["café", "don’t", "£5", "“so” — über"]),
        *((short, "utf-8") for short in ["a", "é", "月", "OTTO", "+ADw- ~{ab~}"]),
    ],
    ids=lambda value: value[:9],
)
def test_a_text_is_read_in_its_encoding(site, text, encoding):
    assert added(site, text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Brontë", "cp1252"), ("déjà vu", "cp1252"), (FRENCH, "mac-roman"), (CHINESE, "utf-16-le")],
    ids=lambda value: value[:9],
)
def test_a_doubtful_encoding_is_right_or_refused(site, text, encoding):
    site.artwork("poem", text.encode(encoding))
    try:
        assert words(site, "poem") == text
    except NokenError as error:
        assert "Save it again as UTF-8" in str(error)


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("won\xadder\u200bful\u2060 day\ufeff, cafe\u200b\u0301", "wonderful day, café"),
        ("a won\xad\nderful day\nto be\xad\ngin\n\nagain", "a wonderful\nday\nto begin\n\nagain"),
        ("one\vtwo\fthree\n\ffour\n\f\nfive\x1a", "one\ntwo\nthree\nfour\n\nfive"),
        ("one \u2028two\x85three\u2029four", "one\ntwo\nthree\n\nfour"),
        ("well\x1eknown won\x1fder", "well-known wonder"),
        ("👩\u200d👧 می\u200cروم क्\u200dष", "👩\u200d👧 می\u200cروم क्\u200dष"),
    ],
)
def test_a_text_is_what_its_author_sees(site, typed, seen):
    assert added(site, typed) == seen


BOOK = "     THE BEES\n\nNote: they were clockwork."
START = "Header.\n\n*** START OF THE PROJECT GUTENBERG EBOOK BEES ***\n\n\n"
END = "\n\nEnd of this Project Gutenberg Etext of Bees\n\n"
NOTE = (
    "Note: Project Gutenberg also has an HTML version of this\n      file. See 1-h.htm\n\n"
    "      Images of the original pages are kept at\n      an archive.\n\n\n"
)
SMALL_PRINT = (
    "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nTerms.\n\n"
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
)


@pytest.mark.parametrize(
    "parts",
    [
        [START, "E-text prepared by volunteers\n\n\n", NOTE, BOOK, END],
        [START, NOTE, BOOK, END, SMALL_PRINT],
        ["An Etext of Bees\n\n", SMALL_PRINT, "This etext was prepared by Ann.\n\n", BOOK, END],
        [START, SMALL_PRINT, BOOK],
        [BOOK, "\n\n", SMALL_PRINT],
    ],
)
def test_gutenbergs_notes_and_small_print_are_left_out(site, parts):
    assert added(site, "".join(parts)) == BOOK


@pytest.mark.parametrize(
    ("wrapped", "joined"),
    [
        ("nine-\nor ten-year", "nine- or ten-year"),
        ("nine-\nto ten-year, Ein-\nund Ausgang", "nine- to ten-year, Ein- und Ausgang"),
        (
            "well-\nknown, black-\nand-white, a lean-\nto shed",
            "well-known, black-and-white, a lean-to shed",
        ),
        ("猫还在\n睡觉，\n我在写Python\n程序", "猫还在睡觉，我在写Python程序"),
        ("the sign 猫\nmeans cat", "the sign 猫 means cat"),
        ("고양이가\n잔다", "고양이가 잔다"),
    ],
)
def test_lines_are_joined_with_a_space_only_where_one_stood(site, wrapped, joined):
    site.artwork("poem", wrapped, line_breaks="join")
    assert words(site, "poem") == joined


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [20, 35, 40])
@pytest.mark.parametrize("sample", [CHINESE, JAPANESE], ids=["Chinese", "Japanese"])
def test_wrapped_chinese_and_japanese_are_joined(site, sample, width, between):
    paragraph = "\u3000" + sample.replace("\n", "") * 3
    lines = [paragraph[start : start + width] for start in range(0, len(paragraph), width)]
    wrapped = between.join(["一", *["\n".join(lines)] * 4])
    assert added(site, wrapped) == between.join(["一", *[paragraph] * 4])


@pytest.mark.parametrize(
    "verse",
    [
        "古い橋\n猫が渡るや\n春の雨",
        "河水流过磨坊\n孩子还在岸边\n屋顶两只乌鸦\n等着第一场雪",
        "河水悠悠过旧坊，孩童岸上到斜阳，炊烟一缕出东墙。\n" * 3 + "明朝初雪满村庄。",
        "河水慢慢地流过那座没有人记得的旧磨坊\n孩子们\n在岸边\n一直玩到傍晚的钟声响起\n雪",
    ],
    ids=["haiku", "even", "stopped", "free"],
)
def test_chinese_and_japanese_verse_keeps_its_lines(site, verse):
    assert added(site, verse) == verse


VERSE = "Tide & mud, café\n1863. A year\n\nThe boats lean"
SPOKEN = VERSE.replace("\n\n", "\n")
MARKED_UP = {
    ".md": "---\n# mine\ntitle: Low water\n---\n<!-- a\n\nnote -->\nTide &amp; *mud*, <b>café</b>\n"
    "1863. A year\n\n***\n\n![A boat](boat.png)\n\n## The [boats](https://example.org) `lean`\n",
    ".markdown": '+++\ntitle = "Low water"\n+++\n'
    "Tide & mud, café  \n1863. A year\n\n    The _boats_ lean",
    ".HTML": '<?xml version="1.0" encoding="latin-1"?><html><head><title>Low water</title>'
    "<style>p {}</style></head><body><nav>Home</nav><!-- note --><p>Tide &amp;\n <i>mud</i>, café"
    "<br>\n1863. A year</p><script>go()</script><p hidden>No</p><pre>The boats lean</pre>",
    ".srt": "\n1\n00:00:01,000 --> 00:00:02,000\n{\\an8}Tide & <i>mud</i>, café\n1863. A year\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nThe boats lean\n",
    ".vtt": "WEBVTT\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ann>Tide &amp; mud, café\n\n"
    "NOTE mine\n\n00:02.000 --> 00:03.000\nTide &amp; mud, café\n1863.<00:02.500><c> A year</c>\n\n"
    "00:03.000 --> 00:04.000\n \nThe boats lean\n",
    ".sbv": "0:00:01.000,0:00:02.000\nTide & mud, café\n1863. A year\n\n"
    "0:00:03.000,0:00:04.000\nThe boats lean\n",
}


@pytest.mark.parametrize("suffix", MARKED_UP)
def test_markup_becomes_its_text_by_every_way_in(site, suffix):
    expected = SPOKEN if suffix in (".srt", ".vtt", ".sbv") else VERSE
    assert added(site, MARKED_UP[suffix], suffix) == expected
    assert (site.source / "texts/poem.txt").read_text("utf-8") == f"{expected}\n"
    site.run("add", site.write(f"texts/inside{suffix}", MARKED_UP[suffix]))
    site.exhibit("named", "artwork", text=f"texts/inside{suffix}")
    assert words(site, "inside") == words(site, "named") == expected


def test_markdown_keeps_its_opening_stanza_and_its_notes(site):
    markdown = "---\n\nTide[^a] and mud\n\n---\n\n- Yes, she said.\n\n[^a]: Ebb."
    assert added(site, markdown, ".md") == "Tide and mud\n\n- Yes, she said.\n\n 1. Ebb."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        *((f"a{suffix}", "Words", f"is a {suffix} file") for suffix in [".tex", ".ass", ".csv"]),
        ("a.srt", "Words", "not well-formed"),
        ("a.srt", MARKED_UP[".srt"].replace("00:00:03,000", "3s"), "not well-formed"),
        ("a.html", "<font>word " * 400, "too broken"),
        ("a.html", "<!-- note -->", "is empty"),
        ("a.md", "", "is empty"),
    ],
    ids=lambda value: value[:9],
)
def test_what_cannot_be_read_whole_is_refused(site, name, content, message):
    file = site.folder / name
    file.write_text(content, "utf-8")
    assert message in site.fail("add", file)
    assert [path.name for path in site.source.iterdir()] == ["site.toml"]
