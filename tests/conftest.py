import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import tomlkit
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from generator import cli
from tests import tiny

ROOT = Path(__file__).parent.parent
IS_WORKER = "PYTEST_XDIST_WORKER" in os.environ
SHOWCASE = ROOT / "site_src"
POEM = (SHOWCASE / "texts" / "low-water.txt").read_text("utf-8").strip()

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    text: str


def run_here(*arguments):
    """The command line, in this process, which spares each call the import of torch."""
    argv = sys.argv
    with CliRunner().isolation() as (_, _, output):
        try:
            sys.argv = ["noken", *map(str, arguments)]
            cli.main()
        except SystemExit as stop:
            sys.stdout.flush()
            sys.stderr.flush()
            return Outcome(stop.code or 0, output.getvalue().decode())
        finally:
            sys.argv = argv
    raise AssertionError("the command did not exit")


def scatter(vectors, seed):
    """Spares the test umap's start."""
    return np.random.RandomState(seed).random_sample((len(vectors), 2))


def snapshot(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Site:
    """An author's folder, and the commands that they run in it."""

    def __init__(self, folder, model=None):
        self.folder, self.model = folder, model
        self.source, self.gallery = folder / "site_src", folder / "gallery"
        self.results = self.source / "results"
        self.source.mkdir(parents=True, exist_ok=True)
        if model:
            self.configure()

    def configure(self, **settings):
        self.write(
            "site.toml", tomlkit.dumps({"model": str(self.model), "encoder": False} | settings)
        )

    def write(self, name, content):
        path = self.source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def exhibit(self, name, kind, body="", **settings):
        front = tomlkit.dumps({"kind": kind} | settings)
        return self.write(f"exhibits/{name}.md", f"+++\n{front}+++\n{body}")

    def artwork(self, name, text=POEM, **settings):
        self.write(f"texts/{name}.txt", text)
        return self.exhibit(name, "artwork", text=f"texts/{name}.txt", **settings)

    def attempt(self, *arguments):
        return run_here("--source", self.source, "--output", self.gallery, *arguments)

    def run(self, *arguments):
        outcome = self.attempt(*arguments)
        assert outcome.code == 0, outcome.text
        return outcome.text

    def fail(self, *arguments):
        outcome = self.attempt(*arguments)
        assert outcome.code != 0, outcome.text
        assert "Traceback" not in outcome.text
        return outcome.text

    def spawn(self, *arguments, python=(), env=None, **options):
        return subprocess.Popen(
            [sys.executable, *python, ROOT / "build.py", *arguments],
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def process(self, *arguments, **options):
        child = self.spawn(*arguments, **options)
        text = child.communicate(timeout=400)[0]
        return Outcome(child.returncode, text)

    def data(self, name, file="data.json"):
        return json.loads((self.gallery / name / file).read_bytes())

    def page(self, path):
        return (self.gallery / path).read_text("utf-8")

    def blocks(self, pattern="*"):
        return {path: path.stat().st_mtime_ns for path in self.results.glob(f"{pattern}/*.gz")}


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command = ["git", *identity, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return cache(
        lambda architecture: tiny.make(architecture, tmp_path_factory.mktemp(architecture))
    )


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return str(tiny.make_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture
def site(tmp_path, tiny_model):
    return Site(tmp_path / "site", tiny_model("llama"))


@pytest.fixture(autouse=True)
def render_in_this_process(monkeypatch):
    """Tiny exhibits render sooner than helpers start. Builds in other processes still use them."""
    monkeypatch.setattr("generator.build.processes.FEWEST_IN_PARALLEL", 1000)


@pytest.fixture(scope="session")
def showcase(tmp_path_factory):
    """The showcase, built from its stored results as in a fresh clone with no network."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if IS_WORKER else base) / "showcase"  # the workers share one
    built, log = Site(folder), folder / "build.log"
    with FileLock(folder / "lock"):
        if not log.exists():
            shutil.copytree(SHOWCASE, built.source, dirs_exist_ok=True)
            outcome = built.process(env={"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder / "empty")})
            assert outcome.code == 0, outcome.text
            log.write_text(outcome.text, "utf-8")
    assert not re.search("compute|left out", log.read_text("utf-8"))
    return built


@pytest.fixture(scope="session")
def browser():
    installed = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=next(filter(None, installed), None))


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """A gallery with each form and a few reports, and its address under a sub-path."""
    from tests import visits

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("generator.build.processes.FEWEST_IN_PARALLEL", 1000)
        site = visits.small_gallery(tmp_path_factory.mktemp("small"))
    with visits.served(site) as site.address:
        yield site


@pytest.fixture(scope="session")
def tabs(browser):
    """A tab with a mouse and one with touch. Opening one costs more than most tests."""
    return cache(lambda touch: browser.new_page(has_touch=touch, is_mobile=touch))


@pytest.fixture
def enter(browser, tabs, small):
    """Opens a page of the small gallery, from file:// unless told. No script may fail on it."""
    faults = []

    def note(fault):
        faults.append(fault)

    def open_page(path, root=None, width=1280, height=800, touch=False, clock=False, **media):
        page = browser.new_page(has_touch=touch, is_mobile=touch) if clock else tabs(touch)
        if clock:  # which the test moves on, and which would outlast it
            page.clock.install()
            ending.callback(page.close)
        page.on("pageerror", note)
        ending.callback(page.remove_listener, "pageerror", note)
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(**{"reduced_motion": "reduce", "color_scheme": "light"} | media)
        page.goto((root or f"{small.gallery.as_uri()}/") + path)
        return page

    with ExitStack() as ending:
        yield open_page
    assert not faults
