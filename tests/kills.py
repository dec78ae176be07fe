"""Run as a script: builds in forks of one warm process, and kills them at random moments."""

import hashlib
import os
import random
import shutil
import signal
import sys
import time
from pathlib import Path

import transformers.models.llama.modeling_llama  # noqa: F401

import generator.build.pipeline
import generator.model.model  # noqa: F401
from generator import cli


def state(folder):
    files = (p for p in Path(folder).rglob("*") if p.is_file() and p.suffix != ".partial")
    return {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def build(kill_after=None):
    started = time.monotonic()
    if not (child := os.fork()):
        sys.argv = ["noken"]
        try:
            cli.main()
        except SystemExit as stop:
            os._exit(stop.code or 0)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    return os.waitpid(child, 0)[1], time.monotonic() - started


def restore():
    for name in ("gallery", "site_src/results", ".gallery.noken"):
        shutil.rmtree(name)
        shutil.copytree(f"old/{name}", name)


for name in ("gallery", "site_src/results", ".gallery.noken"):
    shutil.copytree(name, f"old/{name}")
old = state("gallery")
assert build()[0] == 0
new, results = state("gallery"), state("site_src/results")
assert new != old
restore()
whole = build()[1]
restore()

chance, kills = random.Random(0), 0
while kills < 50:
    kept = state("site_src/results")
    status, _ = build(chance.uniform(0, whole))
    kills += status != 0
    assert state("gallery") in (old, new)
    assert kept.items() <= state("site_src/results").items()
    if status == 0 or kills % 10 == 0:
        assert build()[0] == 0
        assert (state("gallery"), state("site_src/results")) == (new, results)
        restore()
print(f"survived {kills} kills")
