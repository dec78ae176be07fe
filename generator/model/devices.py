"""Choosing a device, and knowing what fits on it."""

import gc
import os

import psutil
import torch

from generator.errors import NokenError
from generator.model.identity import ModelId

GB = 1e9
HEADROOM = 1.12  # activations, the float32 head and the runtime's own needs


def choose(requested: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if requested == "auto":
        requested = next((kind for kind, found in present.items() if found), "cpu")
    if not present.get(requested, True):
        raise NokenError(f"--device {requested}: torch finds no such device.", "Use --device auto.")
    if requested == "cuda":
        return torch.device(
            "cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count()
        )
    return torch.device(requested)


def free_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        idle = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + idle
    return int(psutil.virtual_memory().available)


def placement(model: ModelId, parameters: int, device: torch.device) -> str | torch.device:
    """A `device_map` for transformers: one device, or "auto" to let accelerate spread the model."""
    need = parameters * getattr(torch, model.dtype).itemsize * HEADROOM
    room = free_bytes(device)
    if need <= room:
        return device
    if device.type == "cuda" and "LOCAL_RANK" not in os.environ:
        room = sum(free_bytes(torch.device("cuda", i)) for i in range(torch.cuda.device_count()))
    if need <= room or model.may_offload:
        return "auto"
    remedies = []
    if model.dtype == "float32" and need / 2 <= room:
        remedies.append(f'set dtype = "float16" or "bfloat16" ({need / 2 / GB:.1f} GB)')
    if device.type == "cuda" and need <= free_bytes(torch.device("cpu")):
        remedies.append("use --device cpu")
    largest = room / HEADROOM / 2 / 1e9
    remedies.append(f"choose a model of under {largest:.1f} billion parameters, in 16 bits")
    raise NokenError(
        f"model: {model.name} needs {need / GB:.1f} GB in {model.dtype}, "
        f"and {room / GB:.1f} GB is free on {device.type}.",
        f"To fit, {', or '.join(remedies)}.",
    )


def is_out_of_memory(error: Exception) -> bool:
    """Only CUDA has an exception class for it; the CPU and MPS say so in words."""
    words = ("out of memory", "can't allocate memory", "could not create a primitive")
    return isinstance(error, MemoryError) or any(phrase in str(error) for phrase in words)


def release() -> None:
    gc.collect()
    torch.cuda.empty_cache()
