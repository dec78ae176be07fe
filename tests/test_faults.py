"""Whatever stops a build, the gallery stays whole and finished work is kept."""

import errno
import os
import resource
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from generator.site import output
from tests.conftest import ROOT, snapshot


@pytest.fixture
def built(site):
    site.exhibit("words", "definitions", tokens=["thief"])
    site.run()
    return site


def add_work(site, rows=700):

    np.save(site.source / "v.npy", np.random.RandomState(0).randn(rows, 32))
    site.exhibit("many", "definitions", vectors="v.npy", length=6)


def test_fifty_kills(built):
    add_work(built)
    env = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "tests.kills"]
    done = subprocess.run(command, cwd=built.folder, env=env, capture_output=True, text=True)
    assert "survived 50 kills" in done.stdout, done.stderr


def test_ctrl_c_keeps_finished_blocks(built):
    old = snapshot(built.gallery)
    add_work(built, 30_000)
    child = built.spawn(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while len(built.blocks()) < 6 and child.poll() is None:
        pass
    child.send_signal(signal.SIGINT)
    text = child.communicate()[0]
    assert (child.returncode, "Traceback" in text) == (130, False)
    assert snapshot(built.gallery) == old
    assert "30,000" not in built.run("--dry-run")


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EACCES, errno.EROFS])
@pytest.mark.parametrize("place", ["results", "exhibits", "next"])
def test_a_full_disk_or_a_read_only_folder(built, monkeypatch, code, place):
    """Simulated, because permissions do not bind root and a test cannot mount a disk."""
    old, opened = snapshot(built.gallery), Path.open
    add_work(built, 150)

    def failing(path, mode="r", *args, **kwargs):
        if "w" in mode and place in path.parts:
            with opened(path, "wb") as file:
                file.write(b"half")
            raise OSError(code, os.strerror(code), str(path))
        return opened(path, mode, *args, **kwargs)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", failing)
        assert os.strerror(code) in built.fail()
    assert snapshot(built.gallery) == old
    assert not list(built.folder.rglob("*.partial"))
    built.run()
    assert len(built.data("many")["definitions"]) == 150


def test_a_write_that_the_system_cuts_short(built):
    old = snapshot(built.gallery)
    built.write("index.md", "Changed.")
    outcome = built.process(
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))
    )
    assert (outcome.code, "Free some disk space" in outcome.text) == (1, True)
    assert snapshot(built.gallery) == old


def test_two_builds_at_once(built):
    add_work(built)
    children = [built.spawn(), built.spawn()]
    texts = [child.communicate()[0] for child in children]
    assert [child.returncode for child in children] == [0, 0], texts
    assert sum("compute" in text for text in texts) == 1
    assert len(built.data("many")["definitions"]) == 700


def test_without_an_atomic_swap_a_crash_between_the_renames_is_mended(built, monkeypatch):
    monkeypatch.setattr(output.sys, "platform", "darwin")
    built.write("index.md", "Changed.")
    built.run()
    whole = snapshot(built.gallery)
    built.gallery.rename(built.folder / ".gallery.noken/last")
    built.exhibit("missing", "token-zone")
    built.fail("--frozen")
    assert snapshot(built.gallery) == whole


def test_others_files_are_never_removed(built, tmp_path):
    (built.gallery / "CNAME").write_text("example.org")
    (built.gallery / "words/notes.txt").write_text("mine")
    (built.source / "exhibits/words.md").unlink()
    built.run()
    assert snapshot(built.gallery / "words") == {"notes.txt": b"mine"}
    assert built.page("CNAME") == "example.org"

    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/index.html").write_text("mine")
    assert "did not write" in built.fail("--output", tmp_path / "thesis")
    assert snapshot(tmp_path / "thesis") == {"index.html": b"mine"}
    for folder in (built.source, built.source / "out", built.folder):
        assert "overlaps" in built.fail("--output", folder)


def test_a_hub_that_never_answers_fails_soon(site):
    site.configure(model="someone/some-model")
    site.exhibit("zone", "token-zone")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}"
        child = site.spawn(env={"HF_ENDPOINT": address, "NO_PROXY": "127.0.0.1"})
        text = child.communicate(timeout=60)[0]
    assert child.returncode == 1
    assert "zone.md: model: `someone/some-model`" in text
    assert "Traceback" not in text


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("token-zone", {"samples": 10**12}),
        ("strata", {"samples": 100_000}),
        ("tree", {"nodes": 10**9}),
        ("artwork", {"text": "huge.txt"}),
    ],
)
def test_input_past_a_limit_is_refused_at_once(site, kind, settings):
    site.exhibit("big", kind, **settings)
    with (site.source / "huge.txt").open("wb") as sparse:
        sparse.truncate(8 * 2**30)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    outcome = site.process(preexec_fn=cap, env={"OPENBLAS_NUM_THREADS": "1"})
    assert (outcome.code, "big.md" in outcome.text, "limit" in outcome.text) == (1, True, True)
