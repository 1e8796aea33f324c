"""A model folder's two graphs, and the searches over them."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from mathtale.neural.card import DIGEST, START_GRAPH, STEP_GRAPH, Digest, bad_folder, read_json
from mathtale.neural.settings import LENGTH_POWER, NUCLEUS, TEMPERATURE
from mathtale.neural.vocabulary import END, START

Array = NDArray[Any]
Arrays = dict[str, Array]


class Written(NamedTuple):
    tokens: list[int]  # without START and END
    score: float  # its log-probability


class _Session:
    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the models are too small to gain from more
        options.log_severity_level = 4
        try:
            self.session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # the library's errors share no narrower base
            cause = str(error).splitlines()[0]
            raise bad_folder(path.parent, f"{path.name} cannot be read ({cause}).") from None
        self.inputs = [each.name for each in self.session.get_inputs()]
        self.outputs = [each.name.removeprefix("new ") for each in self.session.get_outputs()]

    def __call__(self, given: Arrays) -> Arrays:
        try:
            found = self.session.run(None, {name: given[name] for name in self.inputs})
        except Exception:
            raise bad_folder(self.folder, "its graphs do not fit its other files.") from None
        return dict(zip(self.outputs, found, strict=True))


class Graphs:
    def __init__(self, folder: Path) -> None:
        self.digest = read_json(folder / DIGEST, Digest)
        self.start, self.step = _Session(folder / START_GRAPH), _Session(folder / STEP_GRAPH)

    def beam(self, source: Arrays, bars: Array, width: int) -> list[Written]:
        """The best texts, best first, by log-probability / (1 + length)^0.6."""
        steps = _Steps(self, source, bars)
        done: list[Written] = []
        texts: list[Written] = [Written([], 0)]
        while texts:
            scores, words = steps.next()
            totals = scores[:, :width] + np.array([text.score for text in texts])[:, None]
            options = [
                (Written([*text.tokens, word], total), row)
                for row, text in enumerate(texts)
                for word, total in zip(words[row].tolist(), totals[row].tolist(), strict=False)
                if total > -np.inf
            ]
            options += [(text, -1) for text in done]  # a finished text stays in the beam
            options.sort(key=lambda pair: -pair[0].score / (1 + len(pair[0].tokens)) ** LENGTH_POWER)
            best = [(text, row, steps.is_over or text.tokens[-1] == END) for text, row in options[:width]]
            done, texts = ([text for text, _, is_done in best if is_done is side] for side in (True, False))
            steps.go_on([row for _, row, is_done in best if not is_done], [text.tokens[-1] for text in texts])
        return [Written([token for token in text.tokens if token != END], text.score) for text in done]

    def sample(self, source: Arrays, bars: Array, count: int, rng: np.random.Generator) -> list[Written]:
        steps = _Steps(self, source, bars)
        texts, totals = np.full((count, self.digest.longest), END), np.zeros(count)
        alive = np.arange(count)
        rows = np.zeros(count, int)  # each candidate's in the batch: those that are alike so far share one
        while len(alive) and not steps.is_over:
            scores, words = steps.next()
            chances = np.exp((scores - scores[:, :1]) / TEMPERATURE)
            sums = chances.cumsum(1)
            nucleus = np.where(sums - chances <= NUCLEUS * sums[:, -1:], sums, 0).max(1)
            ranks = (sums[rows] < (rng.random(len(rows)) * nucleus[rows])[:, None]).sum(1)
            chosen = words[rows, ranks]
            texts[alive, steps.count - 1] = chosen
            totals[alive] += scores[rows, ranks]
            goes_on = chosen != END
            alive = alive[goes_on]
            pairs, rows = np.unique((rows * len(bars) + chosen)[goes_on], return_inverse=True)
            steps.go_on(pairs // len(bars), pairs % len(bars))
        return [
            Written(text[text != END].tolist(), float(total))
            for text, total in zip(texts, totals, strict=True)
        ]


class _Steps:
    """A batch of texts being written from one source, with their caches."""

    def __init__(self, graphs: Graphs, source: Arrays, bars: Array) -> None:
        self.graphs, self.bars, self.count = graphs, bars, 0
        self.caches = [name for name in graphs.step.outputs if name not in ("scores", "words")]
        empty = {n: np.zeros((1, 0, *shape), kind) for n, (shape, kind) in graphs.digest.growing.items()}
        self.given = {f"given {name}": array for name, array in source.items()}
        self.given |= {f"past {name}": (source | empty)[name] for name in self.caches}
        self.given |= {"tokens": np.array([[START]], np.int64), "bars": bars.copy()}
        self.given["bars"][END] = -np.inf  # no text is empty

    @property
    def is_over(self) -> bool:
        return self.count == self.graphs.digest.longest

    def next(self) -> tuple[Array, Array]:
        """For each text, the scores of its likeliest next words, and those words."""
        self.found = self.graphs.step(self.given)
        self.count += 1
        return self.found["scores"], self.found["words"]

    def go_on(self, rows: Array | list[int], words: Array | list[int]) -> None:
        is_same = len(rows) == len(self.found["words"]) and (np.arange(len(rows)) == rows).all()
        self.given |= {f"past {n}": self.found[n] if is_same else self.found[n][rows] for n in self.caches}
        self.given |= {"tokens": np.asarray(words, np.int64)[:, None], "bars": self.bars}
