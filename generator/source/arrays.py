"""An author's vectors, from .npy and .safetensors files. Nothing is ever unpickled."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from generator.errors import NokenError
from generator.source.validation import suggest
from generator.space.table import Array

PICKLES = {".pt", ".pth", ".pkl", ".pickle", ".bin", ".ckpt", ".joblib"}
MOST_ROWS, MOST_VALUES = 100_000, 100_000_000  # that are read of one file
LARGEST = 1e15
SAVE_AGAIN = "Save finite numbers of shape (rows, width) as .npy or .safetensors."


def read_rows(path: Path, tensor: str | None = None, row: int | None = None) -> Array:
    """[rows, width]: all of an array's rows, or one. Only what is asked for is read."""
    if path.suffix.lower() in PICKLES:
        raise NokenError(f"{path.name} is a pickle, and opening one can run code.", SAVE_AGAIN)
    if path.suffix.lower() == ".safetensors":
        return checked(_from_safetensors(path, tensor, row), path.name)
    if tensor is not None:
        raise NokenError(f"{path.name} has no named arrays.", "Name a row by its number, from 0.")
    with _reading(path, ".npy"):
        array = np.lib.format.open_memmap(path, mode="r")
    rows = _rows(array.shape, row, path.name)
    return checked(np.atleast_2d(array)[rows], path.name)


def checked(array: Array, name: str) -> Array:
    """As float32, if it holds numbers that a model can take."""
    if not array.size or array.dtype.kind not in "fiu":
        raise NokenError(f"{name} holds {array.dtype} of shape {array.shape}.", SAVE_AGAIN)
    if not (np.abs(array) < np.float64(LARGEST)).all():
        raise NokenError(f"{name} holds NaN, infinity or a number past 1e15.", SAVE_AGAIN)
    return np.array(array, np.float32)


def _from_safetensors(path: Path, tensor: str | None, row: int | None) -> Array:
    import ml_dtypes  # noqa: F401 - teaches numpy bfloat16

    with _reading(path, ".safetensors"), safe_open(path, framework="numpy") as file:
        names = file.keys()
        if tensor is None and len(names) != 1:
            raise NokenError(
                f"{path.name} holds {len(names)} arrays.",
                f"Name one, as in {path.name}:NAME:ROW. {suggest('', names)}",
            )
        if tensor is not None and tensor not in names:
            raise NokenError(f"{path.name} has no array `{tensor}`.", suggest(tensor, names))
        stored = file.get_slice(tensor or names[0])
        shape = tuple(stored.get_shape())
        rows = _rows(shape, row, path.name)
        array = np.atleast_2d(stored[rows if len(shape) == 2 else slice(None)])
        return array.astype(np.float32) if array.dtype.name == "bfloat16" else array


def _rows(shape: tuple[int, ...], row: int | None, name: str) -> slice:
    if len(shape) not in (1, 2):
        raise NokenError(f"{name} holds an array of shape {shape}.", SAVE_AGAIN)
    count, width = shape if len(shape) == 2 else (1, shape[0])
    if row is not None:
        if row >= count:
            raise NokenError(f"{name} has no row {row}.", f"Its rows are 0 to {count - 1}.")
        return slice(row, row + 1)
    if count > MOST_ROWS or count * width > MOST_VALUES:
        raise NokenError(
            f"{name} is past the limit of {MOST_ROWS:,} rows or {MOST_VALUES:,} numbers.",
            f"Name single rows, as in {name}:0, or split it over several exhibits.",
        )
    return slice(0, count)


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except NokenError:
        raise
    except (ValueError, TypeError, EOFError, SafetensorError) as error:
        raise NokenError(f"{path.name} is not a {kind} file of numbers.", SAVE_AGAIN) from error
