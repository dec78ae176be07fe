"""Choosing a device, and knowing what fits on it."""

import os
from dataclasses import dataclass

import torch

from generator.errors import NokenError
from generator.model import memory
from generator.model.identity import ModelId

GB = 1e9
HEADROOM = 1.12  # activations, the float32 head and the runtime's own needs


@dataclass(frozen=True)
class Placement:
    """Where the weights go: on `device`, or spread within `budgets` and then onto the disk."""

    device: torch.device
    budgets: dict[int | str, int] | None = None  # bytes, by a GPU's number or a device's type

    @property
    def device_map(self) -> str | torch.device | None:
        """As transformers takes it."""
        if self.budgets:
            return "auto"
        return None if self.device.type == "cpu" else self.device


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
    if device.type == "mps":  # which shares the main memory, but may take only so much of it
        allowed = torch.mps.recommended_max_memory() - torch.mps.current_allocated_memory()
        return min(allowed, memory.available())
    return memory.available()


def placement(model: ModelId, parameters: int, device: torch.device) -> Placement:
    need = parameters * getattr(torch, model.dtype).itemsize * HEADROOM
    if need <= free_bytes(device):
        return Placement(device)
    free = {_label(other): free_bytes(other) for other in _alike(device)}
    room = sum(free.values())
    if need <= room or model.may_offload:
        if device.type == "cuda" and model.may_offload:
            free["cpu"] = free_bytes(torch.device("cpu"))
        return Placement(device, {label: int(size / HEADROOM) for label, size in free.items()})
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


def _alike(device: torch.device) -> list[torch.device]:
    """The devices that this process may use: in a launch, the other GPUs are other ranks'."""
    if device.type == "cuda" and "LOCAL_RANK" not in os.environ:
        return [torch.device("cuda", index) for index in range(torch.cuda.device_count())]
    return [device]


def _label(device: torch.device) -> int | str:
    return device.index if device.type == "cuda" else device.type
