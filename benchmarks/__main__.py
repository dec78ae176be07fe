"""`python -m benchmarks`: see docs/speed.md, docs/models.md and docs/method.md."""

import tempfile
from pathlib import Path

import click

from benchmarks import (
    adaptive,
    architectures,
    command_speed,
    engines,
    gpu,
    kept,
    meaning,
    model_speed,
    pictures,
    scaling,
)
from benchmarks.harness import open_model
from generator.source import defaults
from generator.space.adaptive import SAMPLES

MODELS = [defaults.MODEL, "openai-community/gpt2"]


@click.group(invoke_without_command=True)
@click.option("--model", "names", multiple=True, default=MODELS, help="May be given several times.")
@click.option("--quick", is_flag=True, help="Small inputs only.")
@click.pass_context
def main(context: click.Context, names: list[str], quick: bool) -> None:
    """With no command: time every feature beside its baseline, on the CPU."""
    context.obj = names
    if not context.invoked_subcommand:
        context.invoke(models, quick=quick)
        command_speed.run(quick)


@main.command()
@click.option("--quick", is_flag=True, help="Small inputs only.")
@click.pass_obj
def models(names: list[str], quick: bool) -> None:
    """Only definitions, trees and predictions."""
    for name in names:
        model_speed.run(open_model(name), quick)


@main.command()
@click.option("--quick", is_flag=True, help="Without the pilot study.")
def commands(quick: bool) -> None:
    """Only whole commands."""
    command_speed.run(quick)


@main.command("scaling")
def of_scaling() -> None:
    """Each feature at one size and at ten times it."""
    scaling.run()


@main.command("engines")
@click.pass_obj
def other_engines(names: list[str]) -> None:
    """Definitions beside ONNX Runtime, OpenVINO and torch.compile."""
    for name in names:
        engines.run(open_model(name))


@main.command("architectures")
@click.argument("types", nargs=-1)
def of_architectures(types: list[str]) -> None:
    """Every causal type in transformers, built tiny, against its own forward pass."""
    if not architectures.run(types):
        raise SystemExit(1)


@main.command("adaptive")
@click.option("--trials", default=2000)
@click.option("--samples", default=SAMPLES, help="For each adaptive half-life.")
def of_adaptive_noise(trials: int, samples: int) -> None:
    """How often the intervals of half-lives hold the truth, on made-up curves."""
    adaptive.run(trials, samples)


@main.command("gpu")
def on_gpu() -> None:
    """Definitions on CUDA, with random weights in GPT-J's shape."""
    gpu.run("cuda")


@main.command("meaning")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.pass_obj
def of_meaning(names: list[str], files: list[Path]) -> None:
    """How well colour shows meaning, in the first 800 tokens of each English text."""
    meaning.run(open_model(names[0], "auto"), files)


@main.command("pictures")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--keep", type=click.Path(path_type=Path), help="A folder in which to keep results.")
def of_pictures(files: list[Path], keep: Path | None) -> None:
    """Steadiness, kinship, order and colour, on English texts; by default, those in texts/."""
    with tempfile.TemporaryDirectory(prefix="noken-") as scratch:
        pictures.run(files or sorted(pictures.TEXTS.glob("*.txt")), keep or Path(scratch))


@main.command("kept")
@click.option("--keep", type=click.Path(path_type=Path), help="A folder in which to keep results.")
def of_meaning_kept(keep: Path | None) -> None:
    """Meaning kept and keystrings, against 200 model-labelled definitions."""
    with tempfile.TemporaryDirectory(prefix="noken-") as scratch:
        kept.run(keep or Path(scratch))


main()
