"""Rows of tokens as tensors. While a model is traced for export, sizes stay symbolic and unrounded."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from mathtale.neural.vocabulary import PAD


def is_traced() -> bool:
    return torch.jit.is_tracing()  # type: ignore[attr-defined, no-untyped-call]


def roomy(size: int) -> int:
    """The next of a few sizes. In bfloat16 a CPU compiles a kernel for each new shape of a product."""
    step = max(4, 2 ** (size.bit_length() - 4), 8 * (size > 32))
    return -(-size // step) * step


def padded(rows: Sequence[Sequence[int]], device: torch.device | None = None) -> Tensor:
    width = roomy(max(map(len, rows)))
    return torch.tensor(
        [[*row, *[PAD] * (width - len(row))] for row in rows], dtype=torch.long, device=device
    )


def trimmed(ids: Tensor) -> Tensor:
    """Without most of the columns at the end that are all padding."""
    return ids[..., : _room(ids != PAD)]


def squeezed(mask: Tensor, *rows: Tensor) -> list[Tensor]:
    """Each (batch, token...) with its padding moved to the end, and most of that cut off."""
    length = mask.shape[1]
    order = (~mask * length + torch.arange(length, device=mask.device)).argsort()[:, : _room(mask)]
    places = (order + length * torch.arange(mask.shape[0], device=mask.device)[:, None]).flatten()
    return [row.flatten(0, 1).index_select(0, places).view(*order.shape, *row.shape[2:]) for row in rows]


def _room(mask: Tensor) -> int | Tensor:
    longest = mask.sum(-1).max()
    return longest if is_traced() else roomy(int(longest))


class Packing:
    """Half of a batch may be padding, so only attention sees the padded shape."""

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask
        if not is_traced():
            self.real = mask.flatten().nonzero()[:, 0]
            self.taken = functional.pad(self.real, (0, roomy(len(self.real)) - len(self.real)))

    def packed(self, spread: Tensor) -> Tensor:
        """(real token, width)"""
        return spread if is_traced() else spread.flatten(0, 1).index_select(0, self.taken)

    def spread(self, packed: Tensor) -> Tensor:
        if is_traced():
            return packed
        rows = packed.new_zeros(self.mask.numel(), packed.shape[1])
        return rows.index_copy_(0, self.real, packed[: len(self.real)]).unflatten(0, self.mask.shape)
