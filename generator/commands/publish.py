"""`noken publish`: the gallery, pushed to the branch that GitHub Pages serves."""

import re
import tempfile
from pathlib import Path

from generator.basics import terminal
from generator.build.models import Models
from generator.build.pipeline import Options, build
from generator.commands.branch import Branch
from generator.errors import NokenError
from generator.source.reading import read_lines

MOST_BYTES, MOST_FILE_BYTES = 10**9, 100 * 2**20  # GitHub's limits for a site, and for one file
NEVER_PUSHED = {".git", ".DS_Store"}  # these remember the files of earlier galleries
GITHUB = re.compile(r"github\.com[:/]([^/]+)/([^/]+?)(?:\.git)?/?$")


def publish(source: Path, output: Path, url: str, remote: str, branch: str) -> None:
    target = Branch(source, remote, branch)
    target.check()
    own_domain = output / "CNAME"
    domain = read_lines(own_domain).strip() if own_domain.is_file() else target.read("CNAME")
    url = url or _public_url(target.address, domain)
    build(Options(source, output, frozen=True, url=url), Models())

    files = _files(output)
    with tempfile.TemporaryDirectory(prefix="noken-") as scratch:
        if domain:
            files["CNAME"] = Path(scratch, "CNAME")
            files["CNAME"].write_text(domain, "utf-8")
        target.replace(files)
    terminal.say(f"Pushed {len(files):,} files to {branch} on {remote}.")


def _files(output: Path) -> dict[str, Path]:
    """The gallery's files by name, provided that GitHub Pages would take them."""
    files = {}
    for path in sorted(output.rglob("*")):
        name = path.relative_to(output)
        if NEVER_PUSHED.intersection(name.parts):
            continue
        if path.is_symlink():
            raise NokenError("is a link, and could publish anything.", "Remove it.", path)
        if path.is_file():
            files[name.as_posix()] = path
    sizes = {name: path.stat().st_size for name, path in files.items()}
    largest = max(sizes, key=sizes.__getitem__)
    if sum(sizes.values()) > MOST_BYTES or sizes[largest] > MOST_FILE_BYTES:
        raise NokenError(
            f"holds {sum(sizes.values()) / 1e6:,.0f} MB, of which {largest} is "
            f"{sizes[largest] / 1e6:,.0f} MB. GitHub Pages takes 1 GB a site and 100 MB a file.",
            "Remove exhibits, or lower their samples. Nothing was pushed.",
            output,
        )
    return files


def _public_url(address: str, domain: str) -> str:
    if domain:
        return f"https://{domain}"
    if not (found := GITHUB.search(address)):
        return ""
    host = f"{found[1].lower()}.github.io"
    return f"https://{host}" if found[2].lower() == host else f"https://{host}/{found[2]}"
