"""From an install to a published gallery."""

import json
import os
import re
import shutil
import site as site_packages
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile
from importlib import metadata

import filelock
import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from generator import cli
from generator.kinds import KINDS
from generator.source.settings import SiteSettings
from tests.conftest import POEM, ROOT, Site, git, run_here, scatter, snapshot

MODULES = {"umap-learn": "umap", "scikit-learn": "sklearn"}  # where not named as the package is


def call(*command, cwd, **env):
    done = subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_noken_makes_a_gallery_of_a_poem(way, tmp_path, tiny_model):
    checkout = tmp_path / "checkout"
    for name in ("generator", "noken", "templates"):
        shutil.copytree(ROOT / name, checkout / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, checkout)
    pip = [sys.executable, "-m", "pip"]
    alone = ["--no-deps", "--no-build-isolation", "--no-index"]
    if way == "wheel":
        call(*pip, "wheel", *alone, "--wheel-dir", tmp_path, ".", cwd=checkout)
        package = next(tmp_path.glob("*.whl"))
    else:
        for command in (["init"], ["add", "."], ["commit", "-m", "Noken"]):
            git(checkout, *command)
        package = f"git+{checkout.as_uri()}"
    # A new environment that borrows the libraries, but not the checkout, from this one.
    call(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    next(tmp_path.glob("env/lib/*/site-packages")).joinpath("libraries.pth").write_text(
        site_packages.getsitepackages()[0]
    )
    call(
        tmp_path / "env/bin/python",
        *pip[1:],
        "install",
        "--ignore-installed",
        *alone,
        package,
        cwd=tmp_path,
    )
    shutil.rmtree(checkout)

    noken, mine = tmp_path / "env/bin/noken", tmp_path / "mine"
    (tmp_path / "My Poem.txt").write_text(POEM)
    call(noken, "init", "mine", "--model", tiny_model("llama"), cwd=tmp_path)
    call(noken, "add", "../My Poem.txt", cwd=mine)
    call(noken, cwd=mine)
    built = snapshot(mine / "gallery")
    assert "my-poem/art.svg" in built
    code = "import noken; print(noken.__file__, noken.open().exhibit('my-poem').finding)"
    printed = call(tmp_path / "env/bin/python", "-c", code, cwd=mine)
    assert (printed.startswith(str(tmp_path / "env")), "foresaw" in printed) == (True, True)
    assert list(tmp_path.glob("env/lib/*/site-packages/noken/py.typed"))

    # What the workflow does.
    with zipfile.ZipFile(mine / ".github/noken.zip") as archive:
        archive.extractall(mine / ".noken")
    assert "torch" not in (mine / ".noken/requirements.txt").read_text()
    call(
        sys.executable,
        "-m",
        "generator",
        "--frozen",
        "--output",
        "again",
        cwd=mine,
        PYTHONPATH=".noken",
    )
    assert snapshot(mine / "again") == built


def test_the_workflow_installs_all_that_a_picture_and_a_chart_need(site, monkeypatch):
    monkeypatch.setattr("generator.questions.placing.lay_out", scatter)
    site.artwork("poem", "A heron waits by the low water.")
    site.exhibit("zone", kind="token-zone", samples=8)
    site.run()
    assert run_here("workflow", site.folder).code == 0
    with zipfile.ZipFile(site.folder / ".github/noken.zip") as archive:
        archive.extractall(site.folder / ".noken")
    installed = re.findall(r"(.+)==", (site.folder / ".noken/requirements.txt").read_text())
    for need in map(Requirement, metadata.requires("noken")):
        if not need.marker and need.name not in installed:
            module = MODULES.get(need.name, need.name.replace("-", "_"))
            (site.folder / f".noken/{module}.py").write_text("raise ImportError(__name__)")
    build = [sys.executable, "-m", "generator", "--frozen", "--output", "again"]
    call(*build, cwd=site.folder, PYTHONPATH=".noken")
    assert snapshot(site.folder / "again") == snapshot(site.gallery)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflows_pass_actionlint(tmp_path):
    run_here("init", tmp_path)
    files = [folder / ".github/workflows/pages.yml" for folder in (ROOT, tmp_path)]
    assert call("actionlint", *files, cwd=tmp_path) == ""
    assert all("--frozen" in file.read_text() for file in files)


def test_init_and_add_never_overwrite(tmp_path):
    assert run_here("init", tmp_path).code == 0
    mine = Site(tmp_path)
    (tmp_path / "a.txt").write_text("One")
    mine.run("add", tmp_path / "a.txt")
    before = snapshot(mine.source)
    (tmp_path / "a.txt").write_text("Two")
    assert "--name" in mine.fail("add", tmp_path / "a.txt")
    assert "Did you mean `glass`" in mine.fail(
        "add", tmp_path / "a.txt", "--name", "b", "--style", "glas"
    )
    assert "already exists" in mine.fail("init", tmp_path)
    assert snapshot(mine.source) == before


def test_serve_reloads_shows_errors_and_keeps_the_model(site, browser, tmp_path):
    model = shutil.copytree(site.model, tmp_path / "model")
    site.configure(model=str(model))
    site.exhibit("words", "definitions", tokens=["king"])
    child = site.spawn("serve", "--port", "0")
    try:
        address = re.search(r"http://127\.0\.0\.1:\d+/", child.stdout.readline())[0]
        page = browser.new_page()
        page.goto(address + "words/index.html")
        status, error = page.locator("#noken-status"), page.locator("#noken-error")
        expect(status).to_contain_text("Building")
        expect(page.locator("main")).to_contain_text("·king", timeout=90_000)
        expect(status).to_be_hidden()
        site.exhibit("words", "definitions", tokns=["king"])
        expect(error).to_contain_text("Did you mean `tokens`", timeout=30_000)
        shutil.rmtree(model)
        with filelock.FileLock(site.folder / ".gallery.noken/lock"):  # which holds the build up
            site.exhibit("words", "definitions", tokens=["moon"])
            expect(status).to_contain_text("Building", timeout=30_000)
            expect(error).to_be_hidden()
        expect(page.locator("main")).to_contain_text("·moon", timeout=30_000)
        with urllib.request.urlopen(address + ".noken-state") as reply:
            assert json.load(reply).items() >= {"doing": "1 of 1 drawn", "share": 1}.items()
        page.goto(address + "no/such/page.html")
        page.get_by_role("link").click()
        expect(page.locator(".hero")).to_be_visible()
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(urllib.request.Request(address, headers={"Host": "example.org"}))
        with pytest.raises(urllib.error.HTTPError, match="404"):
            urllib.request.urlopen(address + "../site_src/site.toml")
    finally:
        child.kill()
        child.communicate()
    expect(status).to_contain_text("has stopped")
    page.close()
    assert "noken-state" not in site.page("index.html")


def test_serve_gets_the_model_ready_before_a_text_is_edited(site, tmp_path):
    model = shutil.copytree(site.model, tmp_path / "model")
    site.configure(model=str(model))
    site.artwork("poem", "The sea and the tide.", form="score", colour="subject")
    site.run()
    stored, child = site.blocks(), site.spawn("serve", "--port", "0")
    said = (line for line in child.stdout if line.startswith(("ready", "built", "error")))
    try:
        assert next(said).startswith("ready")
        assert site.blocks() == stored
        shutil.rmtree(model)
        site.write("texts/poem.txt", "The oak and the pine.")
        assert next(said).startswith("built")
    finally:
        child.kill()
        child.communicate()
    assert "pine" in site.page("poem/index.html")


def test_help_and_the_reference_are_complete():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    for name, command in [("", cli.noken), *cli.noken.commands.items()]:
        shown = run_here(*name.split(), "--help").text
        for option in (p for p in command.params if p.param_type_name == "option"):
            assert option.help
            assert option.opts[-1] in shown
            assert option.opts[-1] in reference
    keys = {key for settings in [SiteSettings, *KINDS.values()] for key in settings.model_fields}
    assert [key for key in sorted(keys) if f"`{key}`" not in reference] == []
