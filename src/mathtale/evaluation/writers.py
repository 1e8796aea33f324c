"""What can be scored: a model folder, the composer, or a file of texts."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from mathtale.algebra.printing import show_system
from mathtale.algebra.tree import Slot, System
from mathtale.api import generate
from mathtale.banks.example import Example
from mathtale.banks.masking import numbers_of
from mathtale.banks.postfix import system_of
from mathtale.banks.tokens import language_of
from mathtale.errors import MathtaleError, quote
from mathtale.evaluation.outputs import Output
from mathtale.generator import MODEL
from mathtale.learned.choosing import model_folders
from mathtale.learned.trained import HANDED_OVER_FROM, Round, Trained
from mathtale.neural.card import EXAMPLES, read_json
from mathtale.neural.folder import load_writer
from mathtale.neural.model import Decoding, write_all
from mathtale.neural.settings import Settings
from mathtale.runtime.shipped import WRITERS
from mathtale.tables import bad_file, decode, read_bytes, read_rows

_SAMPLES = 32


class Scored:
    name: str
    lang: str | None = None
    bank: str | None = None  # the fingerprint of the one that it was trained on
    examples: Sequence[Example] | None = None
    topic_words = Settings().topic_words

    def outputs(self, examples: Sequence[Example]) -> list[Output]:
        raise NotImplementedError

    def divergence(self, examples: Sequence[Example]) -> list[float] | None:
        return None


def open_writer(name: str, rerank: bool = False) -> Scored:
    is_folder = bool(name) and Path(name).is_dir()
    if name in WRITERS or (rerank and is_folder):
        return _Portable(*model_folders(name), rerank)
    if rerank:
        raise MathtaleError("--rerank needs a trained model.")
    if name == MODEL:
        return _Composer()
    if not name or not Path(name).exists():
        raise MathtaleError(f'There is no {quote(name)} to score. Give a model folder, "{MODEL}" or a file.')
    return _Folder(Path(name)) if is_folder else _File(Path(name))


def equation_text(example: Example) -> str:
    """As a user would type it, with the reference's numbers."""
    return show_system(_with_numbers(example))


def _with_numbers(example: Example) -> System:
    system, numbers = system_of(example.equation), numbers_of(example)
    assert system
    return system.map(lambda node: numbers.get(node, node) if isinstance(node, Slot) else node)


def _request(example: Example) -> Example:
    return Example(example.equation, example.topics, numbers=example.numbers)


class _Folder(Scored):
    def __init__(self, folder: Path) -> None:
        card, self.model = load_writer(folder)
        self.name = f"{card.method}|beam {card.settings.beam}"
        self.lang, self.bank, self.examples = card.lang, card.bank, self.model.examples
        self.topic_words = card.settings.topic_words

    def outputs(self, examples: Sequence[Example]) -> list[Output]:
        inputs = list(map(_request, examples))
        return list(map(Output.of_tokens, write_all(self.model, inputs, Decoding(self.model.settings.beam))))

    def divergence(self, examples: Sequence[Example]) -> list[float] | None:
        return self.model.divergence(examples)


class _Portable(Scored):
    """As `generate` runs it, but with a text for every problem, whether or not one is read back."""

    def __init__(self, method: str, folders: Mapping[str, Path], rerank: bool) -> None:
        self.models = {lang: Trained(folder) for lang, folder in folders.items()}
        self.name, self.rerank = f"{method}|int8" + f"|reranked {_SAMPLES}" * rerank, rerank
        first, *others = self.models.values()
        self.lang, self.bank = None if others else first.card.lang, first.card.bank
        self.topic_words = first.card.settings.topic_words
        if (first.folder / EXAMPLES).exists():
            self.examples = read_json(first.folder / EXAMPLES, list[Example])

    def outputs(self, examples: Sequence[Example]) -> list[Output]:
        model = self.models[self.lang or language_of(["".join(example.words) for example in examples])]
        return [Output.of_tokens(self._text(model, _request(example))) for example in examples]

    def _text(self, model: Trained, example: Example) -> tuple[str, ...]:
        candidates = model.engine.write(example, None, None, model.card.settings.beam)
        judged = []
        for turn in range(2 * self.rerank):
            batch = model.engine.write(example, None, Random(1), _SAMPLES) if turn else candidates
            for each in model.judged(Round(example, batch), _with_numbers(example), example.topics):
                if each.confidence >= HANDED_OVER_FROM:
                    return each.candidate.tokens
                judged.append(each)
        return (
            max(judged, key=lambda each: each.confidence).candidate.tokens if judged else candidates[0].tokens
        )


class _Composer(Scored):
    name = MODEL

    def outputs(self, examples: Sequence[Example]) -> list[Output]:
        return [self._output(example) for example in examples]

    def _output(self, example: Example) -> Output:
        try:
            (problem,) = generate(
                equation_text(example),
                topic=example.topics,
                seed=1,
                lang=language_of(["".join(example.words)]),
            )
        except MathtaleError:
            return Output((), ())
        return Output.of_text(problem.text, example)


class _File(Scored):
    """A text on each line, or a table with a column "text"."""

    name = "file"

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.suffix.lower() in (".jsonl", ".json", ".csv", ".tsv", ".xlsx"):
            rows = list(
                read_rows(path, lambda h: "text" if re.fullmatch("text|output|problem", h) else None, "text")
            )
            if broken := next((row for row in rows if row.problem or row.extra), None):
                raise bad_file(path, f"{broken.place} is {broken.problem or 'wider than the header.'}")
            self.texts = [str(row.cells.get("text", [""])[0]) for row in rows]
        else:
            self.texts = decode(path, read_bytes(path)).strip().splitlines()
        if not any(self.texts):
            raise bad_file(path, 'it holds no texts. Give one on each line, or in a column "text".')

    def outputs(self, examples: Sequence[Example]) -> list[Output]:
        texts = self.texts if len(self.texts) == len(examples) else list(filter(str.strip, self.texts))
        if len(texts) != len(examples):
            counts = f"it has {len(texts):,} texts, and there are {len(examples):,} problems to score"
            raise bad_file(
                self.path, f"{counts}. Give one for each, in the bank's order, or choose another --split."
            )
        return [Output.of_text(text, example) for text, example in zip(texts, examples, strict=True)]
