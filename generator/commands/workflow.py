"""The GitHub Pages workflow of an author's site, with the copy of Noken that it runs.

Noken is in no package index, and may have been installed from a file on the author's machine. So
the site carries the version that made its results, and the workflow unpacks that.
"""

import io
import sys
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from generator.basics import terminal
from generator.basics.files import write_atomically
from generator.site.templating import TEMPLATES

PACKAGE = Path(__file__).parent.parent
# What a frozen build never imports, and the workflow need not install.
MODEL_ONLY = {
    "torch",
    "transformers",
    "accelerate",
    "umap-learn",
    "scikit-learn",
    "huggingface-hub",
    "protobuf",
    "sentencepiece",
}


def write_workflow(folder: Path, replace: bool = True) -> None:
    workflow = folder / ".github" / "workflows" / "pages.yml"
    if workflow.exists() and not replace:
        terminal.say(f"Kept your {workflow}. `noken workflow` replaces it with Noken's.")
        return
    write_atomically(folder / ".github" / "noken.zip", _archive())
    # The pinned libraries are those installed here, so they need this Python too.
    python = "{}.{}".format(*sys.version_info)
    text = (PACKAGE / "starters" / "pages.yml").read_text("utf-8").replace("3.11", python)
    write_atomically(workflow, text.encode())


def _archive() -> bytes:
    needs = [Requirement(line) for line in metadata.requires("noken") or []]
    names = [need.name for need in needs if not need.marker and need.name not in MODEL_ONLY]
    files = {"requirements.txt": "".join(f"{n}=={metadata.version(n)}\n" for n in names).encode()}
    for root, prefix, pattern in [
        (PACKAGE, "generator", "*.py"),
        (PACKAGE, "generator", "*.conf"),
        (TEMPLATES, "generator/templates", "*.*"),
    ]:
        for path in root.rglob(pattern):
            files[f"{prefix}/{path.relative_to(root).as_posix()}"] = path.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):  # undated, so that git sees no change where there is none
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
