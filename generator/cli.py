"""The command line. Each command imports its own work, so that --help is instant."""

import atexit
import gc
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from generator import __version__
from generator.basics import terminal
from generator.errors import NokenError, explain

FOLDER = click.Path(path_type=Path, readable=False)
SHARED: dict[str, dict[str, Any]] = {
    "source": {"type": FOLDER, "default": "site_src", "help": "The site's source folder."},
    "output": {"type": FOLDER, "default": "gallery", "help": "The folder for the built site."},
    "device": {
        "type": click.Choice(["auto", "cpu", "cuda", "mps"]),
        "default": "auto",
        "help": "Where the model runs.",
    },
    "frozen": {"is_flag": True, "help": "Never load a model; a missing result is an error."},
    "url": {"default": "", "help": "The site's public address, unless site.toml has `url`."},
}


def shared(*names: str) -> Callable[[Any], Any]:
    """Options that mean the same before a command's name as after it."""

    def inherit(context: click.Context, option: click.Parameter, value: Any) -> Any:
        name = str(option.name)
        unset = context.get_parameter_source(name) is ParameterSource.DEFAULT
        return context.parent.params[name] if unset and context.parent else value

    def decorate(command: Any) -> Any:
        for name in reversed(names):
            command = click.option(f"--{name}", callback=inherit, **SHARED[name])(command)
        return command

    return decorate


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@shared("source", "output", "device", "frozen", "url")
@click.option("--fresh", is_flag=True, help="Compute again what is already stored.")
@click.option("--only", metavar="NAME", help="Work on one exhibit; the others keep their pages.")
@click.option("--dry-run", is_flag=True, help="List the missing work and its time, and stop.")
@click.version_option(__version__, prog_name="noken")
@click.pass_context
def noken(context: click.Context, /, device: str, dry_run: bool, **options: Any) -> None:
    """Art and reports about a language model's embedding space.

    With no command: compute what results/ lacks, then build the gallery.
    """
    if context.invoked_subcommand:
        if dry_run or options["fresh"] or options["only"]:
            raise click.UsageError("--fresh, --only and --dry-run belong to the build alone.")
        return
    if options["fresh"] and options["frozen"]:
        raise click.UsageError("--fresh needs the model that --frozen forbids. Choose one.")
    from generator.build import pipeline, ranks, runner
    from generator.build.models import Models

    if not ranks.rank():
        run = pipeline.dry_run if dry_run else pipeline.build
        run(pipeline.Options(**options), Models(device))
    elif not dry_run:
        ranks.follow(partial(runner.answer, models=Models(device)))


@noken.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--study", is_flag=True, help="Start with the whole semantic-void study.")
@click.option("--pilot", is_flag=True, help="The same, at a size that takes minutes.")
@click.option("--model", metavar="NAME", help="A Hub name or a folder.  [default: SmolLM2-135M]")
def init(**options: Any) -> None:
    """Start a site in DIR, with a workflow for GitHub Pages."""
    from generator.commands.init import init

    init(**options)


@noken.command()
@click.argument("file", type=FOLDER)
@click.option("--name", help="The exhibit's name.  [default: from the file's]")
@click.option("--title", help="Its title.")
@click.option("--form", help="territories, score, path, islands or cells.  [default: territories]")
@click.option("--style", help="Such as watercolour, cutout, ink or glass.")
@click.option("--palette", help="Such as harbour, cathedral or clear.")
@shared("source")
def add(**options: Any) -> None:
    """Copy a text into the site, as a new artwork."""
    from generator.commands.add import add

    add(**options)


@noken.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="On 127.0.0.1.")
@click.option("--drafts", is_flag=True, help="Show drafts too. They stay out of the gallery.")
@shared("source", "output", "device", "frozen")
def serve(**options: Any) -> None:
    """Preview the site, rebuilding and reloading as you edit."""
    from generator.commands.serve import serve

    serve(**options)


@noken.command()
@click.argument("point")
@click.option("--noise", type=float, default=0.0, help="Its size, in token radii.")
@click.option("--samples", type=int, help="Directions of noise.  [default: 5, or 1 without noise]")
@click.option("--normalise", is_flag=True, help="Keep the point's distance from the centroid.")
@click.option("--model", metavar="NAME", help="A Hub name or a folder.  [default: the site's]")
@click.option("--seed", type=int, help="For the noise.  [default: the site's]")
@shared("source", "device")
def define(**options: Any) -> None:
    """Print the model's definition of POINT, with or without noise.

    POINT is a word, a phrase, a token id such as '#1234', a sum such as 'king - man + woman', or
    a row of a file such as 'sae.safetensors:W_dec:17 @ 1'.
    """
    from generator.commands.define import define

    define(**options)


@noken.command()
@click.argument("name")
@click.option("-o", "--output", "file", type=FOLDER, help="The file.  [default: NAME-PAPER.FORMAT]")
@click.option(
    "--format",
    type=click.Choice(["pdf", "png", "svg", "plotter", "mp4", "gif"]),
    help="[default: by the file's ending, or pdf]",
)
@click.option("--poster", is_flag=True, help="The picture with its title, text and key.")
@click.option("--label", is_flag=True, help="A card for the wall beside it.")
@click.option("--variations", type=int, metavar="N", help="A numbered sheet to choose from.")
@click.option("--pens", type=int, metavar="N", help="A plotter file, for at most so many pens.")
@click.option("--nib", type=float, help="The pens' width in millimetres.  [default: 0.35]")
@click.option("--seconds", type=float, help="A film's length.  [default: by the text's]")
@click.option(
    "--paper", help="A0 to A6, letter, legal, tabloid, or such as 50x70cm.  [default: A3]"
)
@click.option("--size", help="In pixels, such as 1920x1080, instead of paper.")
@click.option("--landscape/--portrait", default=None, help="Which way the paper lies.")
@click.option("--margin", type=float, help="In millimetres, or pixels.  [default: 20 on a print]")
@click.option("--bleed", type=float, help="In millimetres.")
@click.option(
    "--fill", is_flag=True, help="Compose the picture anew, to fill the room that it has."
)
@click.option("--seed", type=int, help="A number from the sheet of variations.")
@click.option("--style", help="Instead of the exhibit's own, as are the options below.")
@click.option("--palette", help="Such as harbour or nocturne.")
@click.option("--contrast", type=float, help="Of size, 0 to 3.")
@click.option("--density", type=float, help="The share of the shapes that are painted, 0.1 to 1.")
@click.option("--line-weight", type=float, help="Times the usual, 0.25 to 4.")
@click.option("--bare-paper", type=float, help="The share that is left bare, 0 to 0.9.")
@click.option("--figure", metavar="KEY", help="Which chart of a report.  [default: its first]")
@click.option("--column", type=float, help="A chart's width in millimetres.  [default: 85]")
@shared("source")
def export(**options: Any) -> None:
    """Write the picture NAME as a print, a poster, a label, a plotter file or a film.

    Of a report, write a chart for a paper. It needs the results of a build, and loads no model.
    """
    from generator.commands.export import export

    export(**options)


@noken.command()
@click.option("--samples", type=click.IntRange(1), default=200, help="Definitions to check.")
@click.option("--seed", type=int, help="Check the same sample as in another run.")
@shared("source", "device")
def verify(**options: Any) -> None:
    """Check a random sample of the stored results against the plain model."""
    from generator.commands.verify import verify

    verify(**options)


@noken.command()
@click.option(
    "--yes", "--delete", "delete", is_flag=True, help="Remove them, rather than list them."
)
@shared("source")
def prune(**options: Any) -> None:
    """List the stored results that nothing uses."""
    from generator.commands.prune import prune

    prune(**options)


@noken.command()
@click.option("--remote", default="origin", help="A remote of the site's git repository.")
@click.option("--branch", default="gh-pages", help="The branch that GitHub Pages serves.")
@shared("source", "output", "url")
def publish(**options: Any) -> None:
    """Build from the stored results, and push the gallery to a branch."""
    from generator.commands.publish import publish

    publish(**options)


@noken.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")
def workflow(folder: Path) -> None:
    """Write the GitHub Pages workflow again, as after an upgrade."""
    from generator.commands.workflow import write_workflow

    write_workflow(folder)


def main() -> None:
    # Importing torch and reading results make millions of lasting objects, and the garbage
    # collector would spend a fifth of a short command looking at them.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        sys.exit(noken.main(prog_name="noken", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        terminal.warn("Stopped. Finished results are kept; run the command again to go on.")
        sys.exit(130)
    except (NokenError, OSError) as error:
        terminal.warn(f"error: {explain(error)}")
        sys.exit(1)
