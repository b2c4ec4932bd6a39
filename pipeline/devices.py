"""The device that a network trains on."""

import torch

from ocpipe.pipeline.errors import OcpipeError


def usable_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError):
        build = "" if torch.version.cuda else ", and this build of it has no CUDA"
        raise OcpipeError(
            f"PyTorch cannot use the device '{name}' here{build}. Leave out --device to train on the CPU."
        ) from None
    return device
