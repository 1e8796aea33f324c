"""A writer's texts for one request, from PyTorch: for the methods that have no graphs."""

from pathlib import Path
from random import Random

import torch

from mathtale.banks.example import Example
from mathtale.banks.tokens import capitals
from mathtale.neural.card import Candidate, Digest
from mathtale.neural.folder import load_writer
from mathtale.neural.model import Decoding, Model, write_all
from mathtale.neural.numbering import Numberings

_TOPICS_KEPT = 500


def digest_of(model: Model) -> Digest:
    examples = model.examples
    return Digest(
        numberings=list(Numberings.of(examples).counts.items()),
        capitals=capitals(example.words for example in examples),
        topics=[example.topics for example in examples[:: len(examples) // _TOPICS_KEPT + 1]],
        learned_topics=model.topic_words(),
    )


class EagerWriter:
    def __init__(self, folder: Path, explain: bool = False) -> None:
        self.model, self.explain = load_writer(folder).model, explain
        self.digest = digest_of(self.model)

    def write(
        self, example: Example, topic: int | None, rng: Random | None, count: int = 1
    ) -> list[Candidate]:
        """Sampled; or with no `rng`, the best that beam search finds."""
        model = self.model
        sampler = torch.Generator().manual_seed(rng.getrandbits(63)) if rng else None
        decoding = Decoding(model.settings.beam, sampler, is_strict=True, topic=topic)
        if self.explain:  # which is of the last text written
            texts = (text for _ in range(count) for text in write_all(model, [example], decoding))
            return [Candidate(text, 0, model.explain(example, text)) for text in texts]
        return [
            Candidate(text, 0, []) for text in write_all(model, [example] * (count if rng else 1), decoding)
        ]
