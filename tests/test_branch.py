"""`noken publish` pushes today's gallery and nothing else, and destroys nothing."""

import subprocess

import pytest

from generator.commands import publish
from tests.conftest import git, snapshot


@pytest.fixture
def bare(site, tmp_path):
    """The site's remote, `origin`."""
    remote = tmp_path / "remote.git"
    git(tmp_path, "init", "--bare", remote)
    site.write("index.md", "Welcome.")
    site.run()
    assert "git init" in site.fail("publish")
    git(site.folder, "init", "-b", "main")
    git(site.folder, "config", "user.name", "Test")
    git(site.folder, "config", "user.email", "t@example.org")
    git(site.folder, "add", "site_src")
    git(site.folder, "commit", "-m", "A site")
    git(site.folder, "remote", "add", "origin", "../remote.git")
    return remote


def local_state(site):
    return git(site.folder, "status", "--porcelain"), git(site.folder, "branch", "--verbose")


def everything_reachable(bare):
    objects = [line.split()[0] for line in git(bare, "rev-list", "--objects", "--all").splitlines()]
    batch = ["git", "cat-file", "--batch"]
    return subprocess.check_output(batch, cwd=bare, input="\n".join(objects).encode())


def commit_elsewhere(bare, folder, message, files):
    """As GitHub's editor, a collaborator or the first release would add to `gh-pages`."""
    if not folder.exists():
        git(bare.parent, "init", "-b", "gh-pages", folder)
    if git(bare, "branch", "--list", "gh-pages"):
        git(folder, "fetch", bare, "gh-pages")
        git(folder, "reset", "--hard", "FETCH_HEAD")
    for name, text in files.items():
        (folder / name).write_text(text)
    git(folder, "add", ".")
    git(folder, "commit", "-m", message)
    git(folder, "push", bare, "gh-pages")


def test_the_branch_is_the_gallery_byte_for_byte(site, bare, tmp_path):
    site.write("Été & co.md", "Not committed.")
    (site.gallery / "notes.txt").write_bytes(b"Mine\r\n")
    git(site.folder, "config", "core.autocrlf", "true")
    before = local_state(site)
    site.run("publish")
    assert local_state(site) == before
    git(tmp_path, "clone", "--separate-git-dir=x", "-b", "gh-pages", bare, "clone")
    (tmp_path / "clone/.git").unlink()
    assert snapshot(tmp_path / "clone") == snapshot(site.gallery)


def test_no_earlier_gallery_can_be_reached(site, bare, tmp_path):
    secret = site.write("secret.md", "Quagga.")
    site.run("publish")
    assert b"Quagga" in everything_reachable(bare)
    git(site.folder, "branch", "gh-pages", "origin/gh-pages")  # as the first release left it
    secret.unlink()
    git(tmp_path, "init", "--bare", "public.git")
    git(site.folder, "remote", "add", "public", tmp_path / "public.git")
    for remote, folder in [("origin", bare), ("public", tmp_path / "public.git")]:
        site.run("publish", "--remote", remote)
        assert b"Quagga" not in everything_reachable(folder)
        assert git(folder, "rev-list", "--all", "--count") == "1\n"


def test_a_local_branch_of_the_same_name_is_neither_pushed_nor_moved(site, bare):
    site.write("diary.txt", "Quagga.")
    git(site.folder, "add", "site_src")
    git(site.folder, "commit", "-m", "A diary")
    git(site.folder, "branch", "notes")
    git(site.folder, "tag", "-m", "Quagga", "v1")
    git(site.folder, "config", "push.followTags", "true")
    before = local_state(site)
    site.run("publish", "--branch", "notes")
    assert local_state(site) == before
    assert b"Quagga" not in everything_reachable(bare)


def test_a_branch_that_noken_did_not_write_is_refused(site, bare, tmp_path):
    git(site.folder, "push", "origin", "main:develop")
    site.run("publish")
    commit_elsewhere(bare, tmp_path / "other", "Add a thesis", {"thesis.html": "Mine"})
    gallery = {".noken-files": "index.html\n"}
    before = git(bare, "show-ref"), local_state(site)
    assert "did not write: " in site.fail("publish", "--branch", "develop")
    assert "“Add a thesis”" in site.fail("publish")
    assert "would replace" in site.fail("publish", "--branch", "main")
    assert "another name" in site.fail("publish", "--branch", "a..b")
    assert (git(bare, "show-ref"), local_state(site)) == before
    commit_elsewhere(bare, tmp_path / "other", "Publish the gallery", gallery)
    assert "“Add a thesis”" in site.fail("publish")


def test_a_branch_that_moves_during_the_build_is_left(site, bare, tmp_path, monkeypatch):
    def build_slowly(*_):
        commit_elsewhere(bare, tmp_path / "other", "Add a thesis", {"thesis.html": "Mine"})

    monkeypatch.setattr(publish, "build", build_slowly)
    assert "rejected" in site.fail("publish")
    assert git(bare, "show", "gh-pages:thesis.html") == "Mine"


def test_the_first_releases_history_is_replaced_and_a_cname_is_kept(site, bare, tmp_path):
    other = tmp_path / "other"
    commit_elsewhere(bare, other, "Publish the gallery", {".noken-files": "a\n", "a": "Quagga"})
    commit_elsewhere(bare, other, "Publish the gallery", {"a": "Zebra"})
    commit_elsewhere(bare, other, "Create CNAME", {"CNAME": "art.example.org\n"})
    for _ in range(2):
        site.run("publish")
        assert git(bare, "show", "gh-pages:CNAME") == "art.example.org"
        assert "https://art.example.org/" in git(bare, "show", "gh-pages:sitemap.xml")
        assert b"Quagga" not in everything_reachable(bare)
    (site.gallery / "CNAME").write_text("new.example.org\n", "utf-8-sig")
    site.run("publish")
    assert git(bare, "show", "gh-pages:CNAME") == "new.example.org"


def test_a_gallery_past_githubs_limits_is_refused(site, bare):
    with (site.gallery / "film.mp4").open("wb") as sparse:
        sparse.truncate(110 * 2**20)
    assert "Nothing was pushed" in site.fail("publish")
    assert not git(bare, "branch")
