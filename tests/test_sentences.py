"""Every number in a generated sentence, worked out again from the published JSON alone.

Each kind has a function that yields the phrases it expects. All of them must be on the exhibit's
pages, and once they are struck out no digit may be left, so a new number needs a new check.
"""

import itertools
import math
import os
import re
import shutil
import statistics
from collections import Counter
from html import unescape

import numpy as np
import pytest
import tomlkit
from scipy import signal, stats
from scipy.spatial import KDTree

from generator.space import decay
from generator.space.keywords import EMPTY_WORDS
from generator.space.oscillation import find_rises
from tests.conftest import SHOWCASE, Site

EXHIBITS = {  # and the values that each offers to prose
    "low-water": "tokens foreseen",
    "ten-words": "samples",
    "zone": "membership unthemed samples tokens width radius zone",
    "zone-gpt2": "",
    "zone-compared": "",
    "strata": "peak samples",
    "tokens-gpt2": "half_life control centres samples",
    "tokens-normalised-gpt2": "half_life",
    "tokens-compared": "",
    "nokens": "half_life",
    "crossing": "changes",
    "the-fool": "nodes precision recall",
    "centroid": "nodes",
    "two-words-and-nothing": "territories samples",
}
CHANGES = {  # to ask for a part of what is stored, which is quicker to render
    "nokens": {"harvest": [{"radius": 1, "count": 3}], "chance_samples": 300},
    "tokens-normalised-gpt2": {"tokens": [" thief", " radio", " DNA", " London"]},
    "tokens-compared": {"exhibits": ["tokens-gpt2", "tokens-normalised-gpt2"], "labels": []},
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """One exhibit of each kind from the showcase, with nothing withheld and no author's prose."""
    site = Site(tmp_path_factory.mktemp("study"))
    for folder in ("results", "texts", "words"):
        shutil.copytree(SHOWCASE / folder, site.source / folder)
    site.write("site.toml", "withhold = []")
    for name, keys in EXHIBITS.items():
        front = (SHOWCASE / f"exhibits/{name}.md").read_text("utf-8").split("+++")[1]
        body = "\n\n".join(f"The {key} is [[{name}.{key}]]." for key in keys.split())
        site.exhibit(name, body=body, **tomlkit.loads(front).unwrap() | CHANGES.get(name, {}))
    assert site.process("--frozen").code == 0
    return site


def sentences(html):
    """A page's paragraphs and captions, without the words of authors and models."""
    main = re.sub(r"(?s)<(svg|aside|nav)\b.*?</\1>", "", html.split("<main")[1])
    blocks = re.findall(r"(?s)<(p|figcaption|h3)\b([^>]*)>(.*?)</\1>", main)
    texts = [text for _, tag, text in blocks if not re.search("eyebrow|passage|cloud", tag)]
    plain = " ¶ ".join(unescape(re.sub("<[^>]+>", "", text)) for text in texts)
    return " ".join(plain.split())


def check(site, path, phrases):
    text = sentences(site.page(path))
    phrases = [" ".join(phrase.split()) for phrase in phrases]
    assert [phrase for phrase in phrases if phrase not in text] == [], text
    for phrase in [*sorted(phrases, key=len, reverse=True), "95% interval", "GPT-J"]:
        text = text.replace(phrase, "…")
    assert re.findall(r".{0,40}\d.{0,20}", re.sub("“[^“]*?”", "", text)) == [], path


def percent(share):
    return f"{float(f'{share:.1%}'[:-1]):g}%"


def figure(value):
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def wilson(count, total):
    return stats.binomtest(count, total).proportion_ci(method="wilson")


def share(count, total):
    low, high = (percent(round(end, 5)) for end in wilson(count, total))
    return f"{percent(count / total)} ({count:,} of {total:,}; 95% interval {low[:-1]}–{high})"


def holds(text, keywords):
    return any(re.search(rf"(?<![^\W_]){re.escape(word)}", text, re.I) for word in keywords)


def has_theme(text, keywords):
    undenied = re.sub(r"(not (in a |an? |the )?|n't |non-)(?=\w)", "not_", text, flags=re.I)

    def has(word):
        if word.startswith("^"):
            return text.lower().lstrip(" '\":\n").startswith(word[1:])
        within = text if word.startswith("no") else undenied
        return bool(re.search(rf"(?<!\w){re.escape(word)}", within, re.I))

    return any(map(has, keywords))


def found_shares(definitions):
    sizes = Counter(definition["theme"] for definition in definitions)
    return sizes, share(len(definitions) - sizes[None], len(definitions))


def texts_of(record):
    return [definition["text"] for definition in record["definitions"]]


def test_artwork(study):
    tokens = study.data("low-water")["tokens"]
    foreseen = sum(token["id"] == token["predicted_id"] for token in tokens)
    worst = max(tokens, key=lambda token: token["surprisal"])
    expected = [
        f"foresaw {foreseen} of this text’s {len(tokens)} tokens",
        f"most surprised by “{worst['text'].strip()}”",
        f"{len({token['cell'] for token in tokens})} cells",
        f"The tokens is {len(tokens)}.",
        f"The foreseen is {share(foreseen, len(tokens))}",
    ]
    check(study, "low-water/index.html", expected)


def test_definitions(study):
    texts = texts_of(study.data("ten-words"))
    finding = f"gives {len(set(texts))} different definitions for {len(texts)} tokens"
    check(study, "ten-words/index.html", [finding, f"The samples is {len(texts)}."])


def found_in_the_zone(zone):
    words = zone["control"]["definitions"]
    (sizes, _), (word_sizes, words_placed) = map(found_shares, [zone["definitions"], words])
    total, unplaced = sizes.total(), sizes.pop(None)
    ((first, most),) = sizes.most_common(1)
    yield (
        f"Of {total:,} random points among the tokens, {percent(1 - unplaced / total)} are defined "
        f"in one of {len(sizes)} recurring ways. The commonest is “{first}”, at "
        f"{percent(most / total)}, against {percent(word_sizes[first] / len(words))} of real words"
    )
    yield f"{total:,} definitions, placed by UMAP"
    yield f"found in {total:,} random points, and the share of {len(words)} real words"
    yield f"take in {words_placed} of real words"
    clear = [
        f"“{name}”"
        for name, count in sizes.most_common()
        if wilson(count, total).low > wilson(word_sizes[name], len(words)).high
    ]
    yield f"among random points: {', '.join(clear[:-1])} and {clear[-1]}."
    yield "score about 0 and equal ones 1"
    for alike in (zone["sameness"], zone["control"]["sameness"]):
        yield "{mean:.3g} (95% interval {low:.3g}–{high:.3g})".format(**alike)
    for theme in zone["found_themes"]:
        part = share(sizes[theme["name"]], total)
        yield f"{theme['name']} {part}; stability {theme['stability']:.2f}"


def theme_heading(theme):
    count, total = (sum(p[key] for p in theme["shares"].values()) for key in ("count", "total"))
    return f"{theme['name']} {share(count, total)}; stability {theme['stability']:.2f}"


def found_in_the_strata(strata):
    themes = strata["found_themes"]
    counts = {
        theme["name"]: np.array([part["count"] for part in theme["shares"].values()])
        for theme in themes
    }
    radii = np.array([level["radius"] for level in strata["levels"][1:]])
    yield f"show {len(strata['layers'])} layers"
    for layer in strata["layers"]:
        inside = np.isin(radii, layer["radii"])
        excess = {name: n[inside].mean() - n[~inside].mean() for name, n in counts.items()}
        first, second = sorted(excess, key=excess.get, reverse=True)[:2]
        span = f"{figure(radii[inside][0])} to {figure(radii[inside][-1])}"
        yield f"“{first}” and “{second}” at radius {span}"
    yield f"take in {share(int(np.sum(list(counts.values()))), 100 * len(radii))}"
    yield from map(theme_heading, themes)


def test_token_zone(study):
    zone = study.data("zone")
    texts, total = texts_of(zone), len(zone["definitions"])
    themes = {theme["name"]: theme["keywords"] for theme in zone["themes"]}
    counts = {name: sum(has_theme(t, words) for t in texts) for name, words in themes.items()}
    rest = [text for text in texts if not has_theme(text, itertools.chain(*themes.values()))]
    first = max(counts, key=counts.get)
    tokens, span = sum(zone["histogram"]["counts"]), "{:.2f} to {:.2f}".format(*zone["zone"])
    expected = [
        f"is “{first}”, in {share(counts[first], total)} of definitions; "
        f"{percent(len(rest) / total)} hold no keyword",
        *found_in_the_zone(zone),
        f"Keyword themes of {total:,} definitions",
        f"all {tokens:,} tokens",
        f"the middle 95%, from {span} token radii; one token radius is {zone['token_radius']:.3g}",
        f"The membership is {share(counts['membership'], total)}",
        f"The unthemed is {share(len(rest), total)}",
        f"The samples is {total:,}. ¶ The tokens is {tokens:,}. ¶ The width is {zone['width']}.",
        f"The radius is {zone['token_radius']:.3g}. ¶ The zone is {span}.",
    ]
    check(study, "zone/index.html", expected)
    check(study, "zone/evidence.html", [f"{n} definition" for n in [*counts.values(), len(rest)]])

    said = [f" {' '.join(re.findall('[a-z]+', text.lower()))} " for text in rest]
    triples = Counter(run for s in said for run in set(re.findall(r"(?= (\w+ \w+ \w+) )", s)))
    listed = {phrase["phrase"]: phrase["count"] for phrase in zone["phrases"]}
    assert listed == {phrase: sum(f" {phrase} " in s for s in said) for phrase in listed}
    assert list(listed.values()) == sorted(listed.values(), reverse=True)
    for run, count in triples.items():
        pairs = [" ".join(pair) for pair in itertools.pairwise(run.split())]
        overlapping = [n for phrase, n in listed.items() if any(pair in phrase for pair in pairs)]
        assert count <= max([*overlapping, min(listed.values())]), run


def test_strata(study):
    levels = study.data("strata")["levels"]
    for level in levels:
        texts, distinct = texts_of(level), level["distinct"]
        without_one = [len({*texts[:i], *texts[i + 1 :]}) for i in range(len(texts))]
        error = math.sqrt((len(texts) - 1) * np.var(without_one))
        high = min(len(texts), len(set(texts)) + 1.959964 * error)
        assert (distinct["mean"], distinct["high"]) == pytest.approx((len(set(texts)), high))
    peak = max(levels, key=lambda level: level["vocabulary"]["mean"])
    best, samples = peak["vocabulary"], len(peak["definitions"])
    used = {w for text in texts_of(peak) for w in re.findall(r"[^\W\d_]{3,}", text.lower())}
    assert best["mean"] == len(used - EMPTY_WORDS)
    rivals = [
        figure(level["radius"])
        for level in levels
        if level is not peak and level["vocabulary"]["high"] >= best["low"]
    ]
    words = [level["vocabulary"]["mean"] for level in levels]
    top, other = sorted(signal.find_peaks(words)[0], key=words.__getitem__, reverse=True)[:2]
    hump, dip = levels[other], levels[min(range(top, other), key=words.__getitem__)]
    expected = [
        f"at radius {figure(peak['radius'])}, where {samples} of them use {best['mean']} different",
        f"of {len(rivals)} other radii, from {rivals[0]} to {rivals[-1]}, overlap",
        f"among {samples} random points",
        f"share of {samples} random points",
        *found_in_the_strata(study.data("strata")),
        f"second hump at radius {figure(hump['radius'])}, with {hump['vocabulary']['mean']} words, "
        f"beyond a dip to {dip['vocabulary']['mean']} at radius {figure(dip['radius'])}",
        f"The peak is {figure(peak['radius'])}. ¶ The samples is {samples}.",
    ]
    check(study, "strata/index.html", expected)

    keywords = {theme["name"]: theme["keywords"] for theme in study.data("zone")["themes"]}
    themes = {name: keywords[name] for name in levels[0]["themes"]}
    notes = []
    for texts in map(texts_of, levels):
        counts = {name: sum(has_theme(t, words) for t in texts) for name, words in themes.items()}
        shares = [f"“{name}”: {share(n, len(texts))}." for name, n in counts.items() if n]
        notes.append(" ".join([f"{len(texts)} definition{'s' if texts[1:] else ''}.", *shares]))
    check(study, "strata/evidence.html", notes)


def has_word(text, words):
    plurals = {form for w in words for form in (w, f"{w}s", f"{w}es", re.sub("y$", "ies", w))}
    return bool({form.lower() for form in plurals} & set(re.findall(r"[^\W_]+", text.lower())))


def bar(centre):
    random = sorted(centre["random_likeness"], reverse=True)
    typical = statistics.median(random)
    ceiling = round(typical + 0.85 * (centre["own_likeness"] - typical), 3)
    return min(random[max(1, (len(random) + 1) // 100) - 1], ceiling)


def floor_of(centre):
    passing = np.greater(centre["random_likeness"], bar(centre))
    return (passing.sum() + 1) / (len(passing) + 1)


def kept(centre, level):
    return np.greater(level["likeness"], bar(centre))


def half_life(centre, key="levels"):
    points = [(x["noise"], kept(centre, x).mean()) for x in [centre["control"], *centre[key]]]
    half = (points[0][1] + floor_of(centre)) / 2
    for (near, above), (far, below) in itertools.pairwise(points):
        if below <= half:
            return round(float(np.interp(half, [below, above], [far, near])), 4)
    return math.inf


def turn(noise, centre):
    return math.degrees(math.atan(noise / centre["radius"]))


def median_turn(centres, key="levels"):
    return f"{statistics.median(turn(half_life(c, key), c) for c in centres):.0f}°"


def shapes(centres, metric):
    votes = Counter()
    for fit in (centre["fits"][metric] for centre in centres if metric in centre["fits"]):
        if fit["preferred"] != "cannot tell":
            best, second = sorted(fit["bic"].values())[:2]
            assert fit["bic"][fit["preferred"]] == best <= second - 4
        votes[fit["preferred"]] += 1
    yield f"over {votes.total()} centres"
    yield from (f"{curve} for {n}".replace("logistic", "curve") for curve, n in votes.items())


def rises(centres):
    curves = [[kept(c, level).sum() for level in c["levels"]] for c in centres]
    curves += [[level["exact_matches"] for level in c["levels"]] for c in centres]
    steps = np.diff(curves)
    yield f"rises at {(steps > 0).sum()} of the {steps.size} steps"
    total = len(centres[0]["levels"][0]["definitions"])
    yield f"(p = {find_rises(np.array(curves), total).p:.2g}), so there is no evidence"


def circular(centres):
    words = [c for c in centres if not has_word(c["reference"]["text"], [c["label"].strip()])]
    levels = list(zip(*(c["levels"] for c in words), strict=True))
    counts = {alike[0]["noise"]: sum(level["circular"] for level in alike) for alike in levels}
    total = sum(len(level["definitions"]) for level in levels[0])
    peak = max(counts, key=counts.get)
    yield f"the {len(words)} words whose"
    yield f"at a noise of {peak}, with {share(counts[peak], total)}"
    yield from (f"{percent(counts[noise] / total)} at {noise}" for noise in (0.1, 4.6))
    yield f"{total} definitions at each size of noise"


def fill(centres, zone):
    def power(degrees):
        cap = stats.beta.cdf(math.sin(math.radians(degrees)) ** 2, (zone["width"] - 1) / 2, 0.5) / 2
        digits = str(int(-math.log10(zone["tokens"] * cap)))
        return "one part in 10" + "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in digits)

    angles = {turn(half_life(c), c): c["half_angles"]["meaning"] for c in centres}
    widest = angles[max(angles)]
    yield f"reaches {max(angles):.0f}° ({widest['low']:.0f}° to {widest['high']:.0f}°)"
    yield f"all {zone['tokens']:,} tokens had cores so wide, then in {zone['width']} dimensions"
    yield f"at most {power(max(angles))} of the zone"
    yield f"or {power(max(angle['high'] for angle in angles.values()))} at the widest"
    count = sum(point["rank"] <= 10 for point in zone["points"])
    low, high = (percent((end - 0.01) / 0.99) for end in wilson(count, 1000))
    yield f"{share(count, len(zone['points']))} keep the meaning"
    yield f"chance would give 1%. The excess over chance is from {low} to {high} of the zone"


def twins(centres):
    def pooled(key, levels=slice(None)):
        return np.concatenate([kept(c, level) for c in centres for level in c[key][levels]])

    last = slice(-1, None)
    turned, pushed = pooled("levels", last), pooled("plain_at_equal_distance", last)
    landed = [centre["levels"][-1]["mean_distance"] for centre in centres]
    yield f"At a real distance of {statistics.mean(landed):.2f}"
    yield (
        f"{share(turned.sum(), len(turned))} after normalised noise and "
        f"{share(pushed.sum(), len(pushed))} after plain"
    )
    yield f"turned by {statistics.mean(turn(4.6, centre) for centre in centres):.0f}°"
    yield f"ones by {statistics.mean(map(turn, landed, centres)):.0f}°"
    yield f"{len(turned):,} definitions a dot"
    yield f"is {median_turn(centres)} under normalised"
    yield f"and {median_turn(centres, 'plain_at_equal_angle')} under plain"
    normalised, plain = pooled("levels"), pooled("plain_at_equal_angle")
    better, worse = (normalised & ~plain).sum(), (plain & ~normalised).sum()
    assert stats.chisquare([better, worse]).pvalue < 1e-4
    yield f"Of {len(plain):,} pairs"
    yield f"in {better} and the plain one in {worse} (p < 0.001). So at equal angle, normalised"
    yield from ("ρ√(2 − 2ρ/√(ρ² + r²))", "for ρ = 1")


@pytest.mark.parametrize("name", ["tokens-gpt2", "tokens-normalised-gpt2", "nokens"])
def test_neighbourhood(study, name):
    centres = [study.data(name, entry["file"]) for entry in study.data(name)["centres"]]
    ranked = sorted((centre for centre in centres if not centre["set_apart"]), key=half_life)
    median = f"{statistics.median(map(half_life, ranked)):.2f}"
    ends = [
        f"{half_life(centre):.2f}" + ("" if name == "nokens" else f" for “{centre['label'][1:]}”")
        for centre in (ranked[0], ranked[-1])
    ]
    each = sum(len(centre["levels"][0]["definitions"]) for centre in ranked)
    repeats = [
        definition == centre["reference"]
        for centre in centres
        for definition in centre["control"]["definitions"]
    ]
    control = f"{sum(repeats)} of {len(repeats)}"
    strata = study.data(name, "chance.json")["levels"]
    random = [text for stratum in strata for text in texts_of(stratum)]
    floor = np.mean([[has_word(text, c["keystrings"]) for text in random] for c in ranked])
    (ranking,) = study.data(name)["rankings"]
    assert ranking["centres"] == [centre["label"] for centre in reversed(ranked)]
    for end in ("low", "high"):  # the median is no less sure than its parts
        widest = statistics.median(centre["half_lives"]["meaning"][end] for centre in ranked)
        assert 0 < (ranking["median"][end] - float(median)) / (widest - float(median)) < 1.1
    expected = [
        f"at a noise of {median} token radii (95% interval {ranking['median']['low']:.2f} to "
        f"{ranking['median']['high']:.2f}): the median of {len(ranked)} centres, which range "
        f"from {ends[0]} to {ends[1]}.",
        f"{len(ranked)} centres",
        f"together: {each:,} definitions at each size",
        f"reach {percent(statistics.mean(map(floor_of, ranked)))} in meaning kept",
        f"{percent(floor)} in keystrings",
        f"{len(strata[0]['definitions'])} random points from each of the token zone",
        *(f"radius {stratum['radius']:g}" for stratum in strata[1:]),
        f"halfway to chance, for {len(ranked)} centres",
        f"{control} of those definitions match",
        f"The half_life is {median}.",
        *(phrase for m in ("meaning", "exact", "keystring") for phrase in shapes(centres, m)),
        *rises(ranked),
    ]
    if name == "nokens":
        early = sum(half_life(centre) < 0.1 for centre in ranked)
        expected += [f"For {early} of them", f"that of {ranked[-1]['label'].split(' at')[0]}"]
    else:
        expected += [*circular(ranked), *fill(ranked, study.data(name, "fill.json"))]
    if name == "tokens-gpt2":
        apart = {c["label"]: c["set_apart"] for c in centres if not c["half_lives"]}
        assert apart == {" trumpet": "stutter", " broccoli": "circular", " transistor": "circular"}
        expected += ["3 of the 10 centres are set apart"]
        expected += [f"The control is {control}. ¶ The centres is 10. ¶ The samples is 7,000"]
    if centres[0]["plain_at_equal_distance"]:
        expected += twins(ranked)
    check(study, f"{name}/index.html", expected)


def test_a_centre(study):
    entry = study.data("tokens-gpt2")["centres"][1]
    centre = study.data("tokens-gpt2", entry["file"])
    reference, notes = centre["reference"]["token_ids"], []
    for level in [centre["control"], *centre["levels"]]:
        found, texts = [d["token_ids"] for d in level["definitions"]], texts_of(level)
        shared = [len(os.path.commonprefix([ids, reference])) for ids in found]  # noqa: RUF071
        mean, reach = np.mean(shared), 1.959964 * stats.sem(shared)
        low, high = max(0, mean - reach), min(len(reference), mean + reach)
        assert level["meaning_kept"] == kept(centre, level).mean()
        notes.append(
            f"{len(found)} definitions."
            f" Meaning kept: {share(kept(centre, level).sum(), len(found))}."
            f" Exact matches: {share(found.count(reference), len(found))}."
            f" Tokens before diverging: {mean:.3g} (95% interval {low:.3g}–{high:.3g})."
            " Holds a keystring: "
            f"{share(sum(has_word(text, centre['keystrings']) for text in texts), len(texts))}."
            " Holds the word itself: "
            f"{share(sum(has_word(text, [centre['label'][1:]]) for text in texts), len(texts))}."
        )
    for curve in centre["keystring_curves"]:
        levels = map(texts_of, [centre["control"], *centre["levels"]])
        counts = [sum(has_word(text, [curve["keystring"]]) for text in texts) for texts in levels]
        assert curve["matches"] == counts
    sizes = [len(level["definitions"]) for level in (centre["levels"][0], centre["control"])]
    notes += ["{} directions at each noise and {} without".format(*sizes)]
    notes += [f"over {bar(centre):.3f}, a bar set by {len(centre['random_likeness'])} definitions"]
    check(study, f"tokens-gpt2/{entry['page']}", [*notes, f"lies {centre['radius']:.3g} token"])


def found_jointly(data):
    first, second = (series["label"] for series in data["series"])
    gaps = {
        theme["name"]: theme["shares"][first]["share"] - theme["shares"][second]["share"]
        for theme in data["found_themes"]
    }
    moved = (sum(map(abs, gaps.values())) + abs(sum(gaps.values()))) / 2
    yield f"For {second} to match {first}, {percent(moved)} of its definitions"
    widest = max(data["found_themes"], key=lambda theme: abs(gaps[theme["name"]]))
    yield from (f"{percent(part['share'])} for {label}" for label, part in widest["shares"].items())
    yield from ["1,000 definitions a series", "95 times in 100", "from about 0 to 1"]
    yield from map(theme_heading, data["found_themes"])


@pytest.mark.parametrize("name", ["zone-compared", "tokens-compared"])
def test_comparison(study, name):
    points = study.data(name)["points"]
    gaps = []
    for a, b in itertools.combinations((point for point in points if "count" in point), 2):
        if (a["panel"], a["x"]) == (b["panel"], b["x"]):
            first, second = sorted(wilson(point["count"], point["total"]) for point in (a, b))
            if first.high < second.low:
                gaps.append((abs(a["count"] / a["total"] - b["count"] / b["total"]), a, b))
    _, a, b = max(gaps, key=lambda gap: gap[0])
    sizes = sorted({point["total"] for point in points})
    expected = [
        f"“{a['x']}”: " if name == "zone-compared" else f"at noise {a['x']:g}: ",
        *(f"{percent(point['count'] / point['total'])} for {point['series']}" for point in (a, b)),
        " to ".join(f"{n:,}" for n in dict.fromkeys([sizes[0], sizes[-1]])) + " definitions a mark",
        *(series["label"] for series in study.data(name)["provenance"]["series"]),
    ]
    if name == "zone-compared":
        expected += ["shares of 1,000 are quoted", *found_jointly(study.data(name))]
    check(study, f"{name}/index.html", expected)


def test_walk(study):
    steps = study.data("crossing")["definitions"]
    runs = [list(run) for _, run in itertools.groupby(steps, lambda step: step["token_ids"])]
    longest = max(runs, key=len)
    expected = [
        f"In {len(steps)} steps",
        f"changes {len(runs) - 1} times",
        f"from {longest[0]['distance']:.2f} to {longest[-1]['distance']:.2f} token radii",
        f"{len(steps)} even steps",
        f"each of the {len(steps)} definitions",
        f"The changes is {len(runs) - 1}.",
    ]
    check(study, "crossing/index.html", expected)


def chance(probability):
    return np.format_float_positional(100 * probability, 2, fractional=False, trim="-") + "%"


def tree_phrases(study, name):
    data = study.data(name)

    def walk(node, depth=0):
        yield node, depth
        for child in node["children"]:
            yield from walk(child, depth + 1)

    nodes, mass = list(walk(data["tree JSON"])), data["mass"]
    ended = [node for node, depth in nodes if depth == 17 or "." in node["token"]]
    finished = sum(node["cumulative_prob"] for node in ended)
    pruned = [mass[key] for key in ("outside_top", "below_cutoff", "over_budget")]
    assert finished + sum(pruned) == pytest.approx(1, abs=1e-4)
    chances = [each["probability"] for each in data["finished"]]
    yield f"of at least 3 words, within 17 tokens, has a probability of {chance(max(chances))}."
    yield f"could have up to {chance(data['bound'])}."
    yield f"The {len(chances)} definitions that were kept hold {chance(sum(chances))} of the"
    yield "a full stop, or 17 tokens,"
    yield f"{len(nodes):,} of the tree’s {len(nodes):,} nodes"
    yield f"The nodes is {len(nodes):,}."
    yield (
        "hold {} of the probability. The rest is pruned: {} lies outside the top 5 tokens, {} below"
        " the cutoff of 0.00001, and {} past the budget of 1,000 nodes."
    ).format(*map(percent, [finished, *pruned]))


def test_tree(study):
    check(study, "centroid/index.html", list(tree_phrases(study, "centroid")))


def test_probe(study):
    probe = study.data("the-fool")
    words, real, control = len(probe["words"]), probe["held_out"], probe["shuffled"]
    expected = [
        f"these {words} words",
        f"picks out {percent(real['recall']['count'] / words)} of them when held out, against "
        f"{percent(control['recall']['count'] / words)}",
        f"Telling {words} listed words from {probe['others']:,} others",
        "(5 folds)",
        f"The precision is {share(real['recall']['count'], real['precision']['total'])}",
        f"The recall is {share(real['recall']['count'], words)}",
    ]
    check(study, "the-fool/index.html", [*expected, *tree_phrases(study, "the-fool")])


def test_slice(study):
    data = study.data("two-words-and-nothing")
    texts = texts_of(data)
    places = [(definition["x"], definition["y"]) for definition in data["definitions"]]
    grid = (np.indices((900, 900)).reshape(2, -1).T + 0.5) / 900
    areas = Counter(np.array(texts)[KDTree(places).query(grid)[1]])
    largest, count = areas.most_common(1)[0]
    area = max(land["area"] for land in data["territories"])
    assert area == pytest.approx(count / len(grid), abs=3e-4)
    assert "." not in largest  # it was cut short, so it gets an ellipsis
    expected = [
        f"divides into {len(set(texts))} territories; the largest, “{largest.strip()}…”, covers "
        f"{percent(area)}",
        f"{len(texts):,} definitions on a square {data['side']:.3g} token radii across",
        f"The territories is {len(set(texts))}. ¶ The samples is {len(texts):,}.",
    ]
    check(study, "two-words-and-nothing/index.html", expected)


@pytest.mark.parametrize(
    ("values", "median"),
    [([3, 1, 2], "2.00"), ([4, 1, 2, 3], "2.50"), ([1, None], "over 3"), ([None] * 3, "over 5")],
)
def test_a_median_of_half_lives_that_may_lie_past_the_largest_noise(values, median):
    assert decay.median([decay.HalfLife(value, value, value, 5) for value in values]) == median
