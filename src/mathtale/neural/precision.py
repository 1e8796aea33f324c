"""Whether to compute in bfloat16."""

import os

import torch


def mixed_precision(is_cpu: bool) -> str:
    """As Accelerate names it."""
    has_bf16 = (
        torch.cpu.get_capabilities().get("avx512_bf16") if is_cpu else torch.cuda.is_bf16_supported(False)
    )
    return os.environ.get("ACCELERATE_MIXED_PRECISION") or ("bf16" if has_bf16 else "no")
