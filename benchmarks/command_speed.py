"""Whole commands, from the start of the process to its end, on a copy of the showcase."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.harness import ROOT, SHOWCASE, header, row, timed
from generator.build.models import Models
from generator.build.pipeline import Options, build


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source = shutil.copytree(SHOWCASE, folder / "site_src")

        def noken(*arguments: str) -> str:
            command = [sys.executable, str(ROOT / "build.py"), *arguments]
            return subprocess.run(
                command, cwd=folder, check=True, capture_output=True, text=True
            ).stdout

        def measure(work: str, target: str, *arguments: str) -> None:
            output, seconds = timed(lambda: noken(*arguments))
            drawn = re.findall(r"^render .*: ([\d.]+) s", output, re.M)
            row(work, f"{seconds:.2f} s", f"{drawn[0]} s" if len(drawn) == 1 else "", target)

        def artwork(text: str, settings: str) -> None:
            (source / "texts/new.txt").write_text(text, "utf-8")
            (source / "exhibits/new.md").write_text(
                f'+++\nkind = "artwork"\ntext = "texts/new.txt"\n{settings}\n+++\n'
            )

        header("Command", "Whole process", "Of which drawing", "Target")
        measure("`--help`", "0.3 s", "--help")
        measure("The showcase from stored results, empty output", "30 s", "--frozen")
        measure("Rebuild, nothing changed", "1.5 s")
        with (source / "essay.md").open("a") as essay:
            essay.write("\nOne more sentence.\n")
        measure("Rebuild, one page edited", "2 s")
        measure("`export` to PDF, A3", "", "export", "low-water")
        measure("`export` to PNG, A3", "", "export", "low-water", "--format", "png")
        measure("`define`", "", "define", "thief")

        for path in [*source.glob("exhibits/*.md"), *source.glob("*.md"), source / "site.toml"]:
            path.unlink()
        texts = [path.read_text("utf-8") for path in sorted(source.glob("texts/*.txt"))]
        poem = (source / "texts/low-water.txt").read_text("utf-8")
        artwork("A new poem, in which one line is not the same\n\n" + poem, 'layout = "atlas"')
        measure("A new 300-token poem, on the atlas", "10 s")
        artwork("Another poem, of which the first line differs\n\n" + poem, "")
        measure("A new 300-token poem, with its own layout", "25 s")
        for tokens, target in [(500, "1 s"), (3000, "5 s")]:
            text = "\n\n".join(texts[3:] * 2)[: int(3.5 * tokens)]
            artwork(text, "")
            noken()
            artwork(text, 'style = "glass"')
            measure(f"Restyling about {tokens:,} tokens", target)
            for style in ("pebbles", "glass"):  # the first loads what `serve` would have loaded
                artwork(text, f'style = "{style}"')
                with redirect_stdout(io.StringIO()):
                    _, seconds = timed(lambda: build(Options(source, folder / "gallery"), Models()))
            row("The same, in the running process of `serve`", f"{seconds:.2f} s", "", target)

        (source / "exhibits/zone.md").write_text('+++\nkind = "token-zone"\nseed = 7\n+++\n')
        estimate = noken("--dry-run").splitlines()[-1].split(" on ")[0].lower()
        measure("A new token zone of 1,000", f"`--dry-run` said {estimate}")
