"""Is a picture its text's own? Measures of what `noken add` draws, and of the other forms.

A thumbnail is the picture, blurred, at 24 × 24; two are as far apart as the root mean square of
their RGB differences.

Steadiness: how far one added word moves a thumbnail, over the distance to another text's.
Kinship: how often a text's first half is nearer to its own second half than to another's.
Order: the distance to the same words shuffled, over that of one added word.
The two measures of colour are those of `meaning.py`, taken on whole words and the colours drawn.
"""

import io
import random
import re
from contextlib import redirect_stdout
from itertools import permutations
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

import noken
from benchmarks import meaning
from benchmarks.harness import header, row
from generator.build import checks, runner
from generator.build.models import Models
from generator.build.project import Project
from generator.commands.add import add
from generator.draw import raster
from generator.draw.colour import from_hex
from generator.draw.forms import FORMS
from generator.kinds.artwork import BEST_FORM, Artwork
from generator.space.table import Array

TEXTS = Path(__file__).parent / "texts"
ADDED = {"perhaps": 0.5, "lantern": 0.3}  # a word, and how far into the text it goes
SIDE, FINER = 24, 8
PLANTED = 15
# Model-written. They tuned `borrowing.py`, in other texts. Each text gets one theme of each sort.
THEMES = {
    "within": [  # one general subject
        "robin wren eagle hawk heron swan goose pigeon parrot penguin falcon finch thrush gull "
        "raven magpie ostrich pelican stork swallow peacock vulture lark woodpecker",
        "maple birch willow cedar elm beech poplar spruce tulip daisy lily orchid ivy thistle "
        "nettle clover poppy violet bamboo cactus shrub petal acorn sapling",
        "rifle pistol cannon dagger spear missile torpedo grenade bullet bayonet artillery tank "
        "sniper ambush armour arrow shotgun mortar warhead infantry regiment trench combat "
        "ammunition",
        "piano guitar trumpet flute cello harp clarinet banjo saxophone trombone orchestra "
        "symphony sonata chord choir opera ballad rhythm tempo concert jazz anthem lyric accordion",
        "pasta pizza noodle pancake omelette sandwich biscuit pudding custard sausage bacon gravy "
        "salad stew curry pastry muffin waffle porridge yoghurt chocolate sauce dumpling pie",
        "envy jealousy guilt remorse delight despair rage anxiety affection gratitude contempt "
        "disgust boredom nostalgia regret sympathy panic bliss misery resentment dread tenderness "
        "loneliness sadness",
    ],
    "across": [  # no general subject
        "aeroplane airport pilot runway cockpit helicopter glider airline jet hangar propeller "
        "altitude aviation flight stewardess luggage passport takeoff fuselage parachute airship "
        "aircraft terminal turbulence",
        "needle thread thimble stitch seam hem yarn wool linen cotton silk velvet tailor loom "
        "embroidery knitting fabric lace button bobbin quilt satin weaver spindle",
        "clown juggler acrobat trapeze circus carnival magician puppet carousel funfair parade "
        "ringmaster tightrope stilts confetti balloon jester mime fairground unicycle costume "
        "somersault marquee conjuror",
        "envelope stamp postcard parcel postman mailbox courier postage stapler folder clipboard "
        "paperclip notepad eraser pencil ink stationery memo binder postmark telegram package "
        "address letterhead",
        "shampoo lipstick perfume mascara comb razor barber salon lotion soap haircut manicure "
        "cosmetics powder eyeliner hairdresser cologne moisturiser deodorant makeup curler shave "
        "tweezers conditioner",
        "camera lens tripod shutter photograph snapshot darkroom aperture portrait album exposure "
        "zoom photographer negative flashbulb selfie viewfinder film focus panorama print "
        "slideshow studio closeup",
    ],
}


def variants(text: str) -> dict[str, str]:
    gaps = [found.start() for found in re.finditer(r"(?<=[a-z]) (?=[a-z])", text)]
    found = {"whole": text}
    for word, share in ADDED.items():
        at = gaps[int(share * len(gaps))]
        found[word] = f"{text[:at]} {word}{text[at:]}"
    middle = min(gaps, key=lambda gap: abs(gap - len(text) / 2))
    words = text.split()
    random.Random(0).shuffle(words)
    shuffled = re.sub(r"\S+", lambda _: words.pop(), text)
    return found | {"first": text[:middle], "second": text[middle + 1 :], "shuffled": shuffled}


def plantings(text: str, turn: int) -> dict[str, tuple[str, set[str]]]:
    """The text with some nouns replaced, and the words that were put in."""
    words = list(re.finditer(r"(?<= )[a-z]{3,}\b(?!['’-])", text))
    classes = meaning.word_classes(text, [word.end() for word in words])
    nouns = [word for word, tag in zip(words, classes, strict=True) if tag == "NN"]
    lists = {sort: themes[turn % len(themes)] for sort, themes in THEMES.items()}
    chance, found = random.Random(turn), {}
    for name, planted in (lists | {"control": meaning.UNRELATED}).items():
        count = min(PLANTED, len(nouns) // 2)
        new = chance.sample([word for word in planted.split() if word not in text.lower()], count)
        changed = text
        for noun, word in zip(
            sorted(chance.sample(nouns, count), key=re.Match.start)[::-1], new, strict=True
        ):
            changed = changed[: noun.start()] + word + changed[noun.end() :]
        found[name] = changed, set(new)
    return found


def compute(source: Path, texts: dict[str, str]) -> Project:
    (source / "texts").mkdir(parents=True, exist_ok=True)
    (source / "site.toml").touch()
    for name, text in texts.items():
        if not (source / "exhibits" / f"{name}.md").exists():
            (source / "texts" / f"{name}.txt").write_text(text, "utf-8")
            with redirect_stdout(io.StringIO()):
                add(source / "texts" / f"{name}.txt", source, name)
    project, models = Project.open(source), Models()
    runner.compute(project, checks.survey(project, list(texts), None, models), models)
    return project


def thumbnail(project: Project, name: str, form: str) -> Array:
    settings = project.site.exhibits[name].settings.model_copy(update={"form": form})
    assert isinstance(settings, Artwork)
    picture = settings.picture(settings.compute(project.lookup(name)), project.site.settings)
    png = raster.png(picture.svg(""), scale=SIDE * FINER / picture.view[2])
    image = Image.open(io.BytesIO(png)).convert("RGB").filter(ImageFilter.GaussianBlur(FINER / 2))
    return np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BOX), float)


def shapes(project: Project, names: list[str], form: str) -> list[float]:
    """Steadiness, kinship and order."""
    versions = ["whole", *ADDED, "first", "second", "shuffled"]
    small = {(n, v): thumbnail(project, f"{n}-{v}", form) for n in names for v in versions}

    def apart(a: tuple[str, str], b: tuple[str, str]) -> float:
        return float(np.sqrt(np.square(small[a] - small[b]).mean()))

    pairs = list(permutations(names, 2))
    nudged = np.mean([apart((n, "whole"), (n, word)) for n in names for word in ADDED])
    other = np.mean([apart((a, "whole"), (b, "whole")) for a, b in pairs])
    shuffled = np.mean([apart((n, "whole"), (n, "shuffled")) for n in names])
    kin = [
        apart((a, "first"), (a, "second")) < apart((a, "first"), (b, "second")) for a, b in pairs
    ]
    return [float(nudged / other), float(np.mean(kin)), float(shuffled / nudged)]


def colours(site: noken.Site, name: str, planted: dict[str, set[str]]) -> list[float]:
    """The word-class share, the planted themes' mean AUC, that of each sort, and the control's."""

    def drawn(version: str) -> tuple[list[dict[str, str]], Array, Array]:
        words = site.exhibit(f"{name}-{version}").data["words"]
        spelt = " ".join(word["text"] for word in words)
        ends = np.cumsum([len(word["text"]) + 1 for word in words]) - 1
        classes = np.array(meaning.word_classes(spelt, ends.tolist()))
        return words, from_hex(*(word["colour"] for word in words)), classes

    def auc(version: str) -> float:
        words, lab, classes = drawn(version)
        is_planted = np.array([word["text"] in planted[version] for word in words])
        return meaning.planted_auc(lab[is_planted], lab[(classes == "NN") & ~is_planted])

    words, lab, classes = drawn("whole")
    missed = np.array([not word["foreseen"] for word in words])
    guesses = [word["expected"] for word in words if not word["foreseen"]]
    guessed = np.array([meaning.word_classes(guess, [len(guess)])[0] for guess in guesses])
    themes = [auc(sort) for sort in THEMES]
    share = meaning.class_share(lab[missed], classes[missed], guessed)
    return [share, float(np.mean(themes)), *themes, auc("control")]


def run(files: list[Path], source: Path) -> None:
    """`source` is a site folder for the variants and their results, which a second run reuses."""
    texts = {file.stem: file.read_text("utf-8").strip() for file in files}
    planted = {name: plantings(text, turn) for turn, (name, text) in enumerate(texts.items())}
    everything = {
        f"{n}-{v}": each for n, text in texts.items() for v, each in variants(text).items()
    }
    everything |= {f"{n}-{v}": text for n in texts for v, (text, _) in planted[n].items()}
    project = compute(source, everything)

    header(f"Form, on {len(texts)} texts", "Steadiness", "Kinship", "Order")
    for form in FORMS:
        name = f"{form} (of `add`)" if form == BEST_FORM else form
        row(name, *(f"{value:.3f}" for value in shapes(project, list(texts), form)))
    header("Colours as drawn", "Word-class share", "Planted theme", *THEMES, "Control")
    site, results = noken.open(source), []
    for name in texts:
        results.append(colours(site, name, {v: new for v, (_, new) in planted[name].items()}))
        row(name, *(f"{value:.2f}" for value in results[-1]))
    row("Mean", *(f"{value:.3f}" for value in np.mean(results, axis=0)))
