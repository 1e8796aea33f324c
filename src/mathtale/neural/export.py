"""A model as two ONNX graphs: one reads a request, and one takes a step for a batch of candidates."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from mathtale.neural.card import DIGEST, START_GRAPH, STEP_GRAPH, Digest, write_json, write_whole
from mathtale.neural.layers import State
from mathtale.neural.model import Model
from mathtale.neural.network import Network
from mathtale.neural.quantizing import quantize
from mathtale.neural.vocabulary import START
from mathtale.neural.writing import digest_of

_CHOICES = 50  # the likeliest next tokens that a step gives: the widest beam
_FREE = ("equation", "topics", "text")  # the inputs of any length


def export(model: Model, folder: Path, is_quantized: bool = True) -> None:
    """The digest is written last: a folder that has it can be run without PyTorch."""
    model.cpu().eval()
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's, of what the tests against PyTorch cover
        inputs = {n: t[:, t[0] > 0] if n in _FREE else t for n, t in model.inputs().items()}
        source, past = model.start(inputs), State()
        words = model.decode(torch.tensor([[START]]), source, past).shape[-1]
        graphs = {
            START_GRAPH: _traced(model, model.start, inputs, {name: [1] for name in _FREE}),
            STEP_GRAPH: _step(model, source, past, words),
        }
    for name, graph in graphs.items():
        write_whole(folder / name, (quantize(graph) if is_quantized else graph).SerializeToString())
    digest = digest_of(model) if isinstance(model, Network) else Digest()
    digest.longest = model.longest
    digest.growing = {
        n: (list(t.shape[2:]), str(t.numpy().dtype)) for n, t in past.items() if n not in source
    }
    write_json(folder / DIGEST, digest, indent=-1)


def _step(model: Model, source: State, past: State, words: int) -> onnx.ModelProto:
    """All candidates share one source. `bars` is added to the scores."""

    def step(inputs: State) -> State:
        cache = {name: inputs[f"past {name}"] for name in past}
        scores = model.decode(inputs["tokens"], {name: inputs[f"given {name}"] for name in source}, cache)
        best = (scores[:, 0] + inputs["bars"]).topk(min(_CHOICES, words))
        return {"scores": best.values, "words": best.indices} | cache

    inputs = {"tokens": torch.full((2, 1), START), "bars": torch.zeros(words)}
    inputs |= {f"given {name}": tensor.clone() for name, tensor in source.items()}
    inputs |= {f"past {name}": torch.cat([tensor] * 2) for name, tensor in past.items()}
    free = {f"given {name}": [1][: tensor.dim() - 1] for name, tensor in source.items()}
    free |= {f"past {name}": [0] if name in source else [0, 1] for name in past}
    return _traced(model, step, inputs, free | {"tokens": [0]})


class _Graph(nn.Module):
    """It takes over the model's parts, so that each weight keeps its name."""

    def __init__(self, model: Model, function: Callable[[State], State], names: list[str]) -> None:
        super().__init__()
        self._modules, self._parameters, self._buffers = model._modules, model._parameters, model._buffers
        self.function, self.names = function, names

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(dict(zip(self.names, tensors, strict=True))).values())


def _traced(
    model: Model, function: Callable[[State], State], inputs: State, free: dict[str, list[int]]
) -> onnx.ModelProto:
    """`free` has each input's axes of any length."""
    file = io.BytesIO()
    torch.onnx.export(
        _Graph(model, function, list(inputs)).eval(),
        tuple(inputs.values()),
        file,  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=[f"new {name}" for name in function(inputs)],
        dynamic_axes={n: {axis: f"{n} {axis}" for axis in axes} for n, axes in free.items() if n in inputs},
        opset_version=20,
        do_constant_folding=False,  # the runtime folds them, and a weight that is folded loses its name
        dynamo=False,  # which takes many times as long
    )
    graph = onnx.load_from_string(file.getvalue())
    for output in graph.graph.output:
        output.type.tensor_type.ClearField("shape")
    return graph
