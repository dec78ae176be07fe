"""A validated site with its results, and what its exhibits still lack."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from generator.build import estimates
from generator.errors import NokenError, blame
from generator.kinds import KINDS
from generator.kinds.kind import AnyKind, Prepared
from generator.questions.writing import Define
from generator.results.gate import Gate
from generator.results.lookup import Lookup, NotComputedError
from generator.results.pins import Pins
from generator.results.store import Address, Store
from generator.source.documents import Site, load_site
from generator.source.settings import ExhibitSettings
from generator.space.clouds import Zone
from generator.space.statistics import Estimate, share

ROUNDING_SAMPLES = 100


@dataclass
class Project:
    site: Site[AnyKind]
    store: Store
    pins: Pins

    @classmethod
    def open(
        cls, source: Path, frozen: bool = False, drafts: bool = False, memo: Path | None = None
    ) -> "Project":
        site = load_site(source, KINDS, drafts)
        results = source / "results"
        for path in [results, *results.glob("*")]:
            if not path.resolve().is_relative_to(source.resolve()):
                raise NokenError("links outside the source folder.", "Copy it in instead.", path)
        return cls(site, Store(results), Pins(source, frozen, memo))

    def lookup(self, name: str, redone: Collection[Address] | None = None) -> Lookup:
        exhibit = self.site.exhibits[name]
        settings: dict[str, ExhibitSettings] = {}
        models = {}
        for each in [exhibit, *self.site.used_by(exhibit.settings)]:
            settings[each.name] = each.settings
            with blame(each.path):
                models[each.name] = self.pins.identify(each.settings)
        for variant_name, variant in exhibit.settings.variants(settings).items():
            settings[variant_name] = variant
            with blame(exhibit.path):
                models[variant_name] = self.pins.identify(variant)
        gate = Gate(self.site.settings.withhold)
        lookup = Lookup(self.store, gate, settings, models, name, redone, self.pins.frozen)
        site = self.site.settings
        if exhibit.settings.needs_encoder and site.encoder:
            with blame(self.site.root / "site.toml"):
                lookup.pinned_encoder = self.pins.encoder(site.encoder, site.encoder_revision)
        return lookup

    def survey(self, name: str, redone: Collection[Address] | None = None) -> Lookup:
        """Run an exhibit's `compute` as far as the store allows. The lookup tells how it went."""
        exhibit, lookup = self.site.exhibits[name], self.lookup(name, redone)
        with blame(exhibit.path), suppress(NotComputedError):
            gather(exhibit.settings, lookup)
        return lookup

    def unfinished(
        self, names: Iterable[str], redone: Collection[Address] | None = None
    ) -> list[Lookup]:
        surveys = (self.survey(name, redone) for name in names)
        return [lookup for lookup in surveys if lookup.missing]

    def finished(self, name: str) -> Lookup:
        """A lookup that will find all that it asks, where nothing may be computed."""
        survey = self.survey(name)
        if survey.missing:
            raise self.refusal(survey)
        return self.lookup(name)

    def refusal(self, survey: Lookup) -> NokenError:
        paths = (self.store.path(task.address) for task in survey.missing)
        damaged = ", ".join(str(path) for path in paths if path.exists())
        problem = f"damaged: {damaged}" if damaged else f"missing: {estimates.describe(survey)}"
        return NokenError(
            f"results of `{survey.name}` are {problem}.",
            "Build without --frozen to compute them, and commit results/.",
            self.site.exhibits[survey.name].path,
        )


@dataclass(frozen=True)
class Gathered:
    prepared: Prepared
    rounding: Estimate | None  # below float32, the share of definitions that rounding alone changes


def gather(settings: AnyKind, lookup: Lookup) -> Gathered:
    prepared = settings.prepare(lookup)
    asked = next((question for question in lookup.asked if isinstance(question, Define)), None)
    if asked is None or asked.model.dtype == "float32":
        return Gathered(prepared, None)
    control = replace(asked, cloud=Zone(settings.seed), samples=ROUNDING_SAMPLES)
    exact = replace(control, model=replace(asked.model, dtype="float32", may_offload=True))
    rounded, unrounded = lookup.ask(control), lookup.ask(exact)
    changed = sum(not a.equals(b) for a, b in zip(rounded.all(), unrounded.all(), strict=True))
    return Gathered(prepared, share(changed, ROUNDING_SAMPLES))
