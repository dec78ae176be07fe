"""`noken publish`: the gallery, pushed to the branch that GitHub Pages serves."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from generator import terminal
from generator.compute import Bench
from generator.errors import NokenError
from generator.pipeline import Options, build

MOST_BYTES, MOST_FILE_BYTES = 10**9, 100 * 2**20  # GitHub's limits for a site, and for one file
GITHUB = re.compile(r"github\.com[:/]([^/]+)/([^/]+?)(?:\.git)?/?$")


def publish(source: Path, output: Path, url: str, remote: str, branch: str) -> None:
    def git(*arguments: str, remedy: str = "") -> str:
        return _run(["git", *arguments], source, remedy)

    git("rev-parse", "--git-dir", remedy="Run `git init`, and add a remote.")
    address = git("remote", "get-url", "--", remote, remedy=f"Run `git remote add {remote} URL`.")
    git("check-ref-format", "--branch", branch, remedy="Give --branch another name.")
    in_use = git("worktree", "list", "--porcelain").split("\n")
    if f"branch refs/heads/{branch}" in in_use or branch in ("main", "master"):
        raise NokenError(
            f"publishing would replace the files of `{branch}`.", "Give another --branch."
        )

    tracking, reach = (
        f"refs/remotes/{remote}/{branch}",
        "Check the remote's address and your access.",
    )
    domain = ""
    if git("ls-remote", "--heads", remote, f"refs/heads/{branch}", remedy=reach):
        git("fetch", remote, f"+refs/heads/{branch}:{tracking}", remedy=reach)
        domain = git("show", f"{tracking}:CNAME")
    if (output / "CNAME").is_file():
        domain = (output / "CNAME").read_text("utf-8-sig").strip()
    build(Options(source, output, frozen=True, url=url or _public_url(address, domain)), Bench())

    files = [
        p for p in output.rglob("*") if p.is_file() and ".git" not in p.relative_to(output).parts
    ]
    _check(files, output)
    with tempfile.TemporaryDirectory(prefix="noken-") as staged:
        shutil.copytree(output, staged, ignore=shutil.ignore_patterns(".git"), dirs_exist_ok=True)
        command = [sys.executable, "-m", "ghp_import", "-m", "Publish the gallery"]
        command += ["-r", remote, "-b", branch, *(["-c", domain] if domain else []), staged]
        _run(command, source, "Check that git knows your name and email.")
    git("push", remote, f"refs/heads/{branch}:refs/heads/{branch}", remedy=reach)
    terminal.say(f"Pushed {len(files):,} files to {branch} on {remote}.")


def _check(files: list[Path], output: Path) -> None:
    if linked := next((path for path in output.rglob("*") if path.is_symlink()), None):
        raise NokenError("is a link, and could publish anything.", "Remove it.", linked)
    sizes = {path: path.stat().st_size for path in files}
    largest = max(sizes, key=sizes.__getitem__)
    if sum(sizes.values()) > MOST_BYTES or sizes[largest] > MOST_FILE_BYTES:
        raise NokenError(
            f"holds {sum(sizes.values()) / 1e6:,.0f} MB, of which {largest.name} is "
            f"{sizes[largest] / 1e6:,.0f} MB. GitHub Pages takes 1 GB a site and 100 MB a file.",
            "Remove exhibits, or lower their samples. Nothing was pushed.",
            output,
        )


def _public_url(address: str, domain: str) -> str:
    if domain:
        return f"https://{domain}"
    if not (found := GITHUB.search(address)):
        return ""
    host = f"{found[1].lower()}.github.io"
    return f"https://{host}" + f"/{found[2]}" * (found[2].lower() != host)


def _run(command: list[str], folder: Path, remedy: str) -> str:
    """The command's output. Without a remedy to offer, failing is an answer: an empty one."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode and remedy:
        lines = done.stderr.strip().split("\n")
        raise NokenError(
            next((x for x in lines if x.startswith(("fatal", "error"))), lines[-1]), remedy
        )
    return "" if done.returncode else done.stdout.strip()
