"""Topics: found by LDA, chosen from the latent, and read from a memory that the decoder rewrites."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from mathtale.banks.example import Example
from mathtale.banks.topics import content_words
from mathtale.neural.layers import State
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import PAD, Vocabulary

_COMMONEST = 0.2  # a word in more of the texts than this tells no topic


class TopicMemory(nn.Module):
    words: Tensor  # (topic, slot)

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width, slot, self.seed = settings.width, settings.slot_width, settings.seed
        self.register_buffer("words", torch.full((settings.topics, settings.topic_slots), PAD))
        self.labels: dict[tuple[str, ...], int] = {}  # of the training texts
        self.selector, self.slot = nn.Linear(width, settings.topics), nn.Linear(width, slot)
        self.query, self.value = nn.Linear(2 * width, slot, bias=False), nn.Linear(slot, width, bias=False)
        # Wu and Wc, by the halves that take the state and the slot.
        self.by_state, self.by_slot = nn.Linear(width, 2 * slot), nn.Linear(slot, 2 * slot, bias=False)
        self.by_state.bias.data[
            :slot
        ] = -3  # the gate starts nearly shut, so that a topic outlasts a sentence

    def fit(self, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        from sklearn.decomposition import LatentDirichletAllocation
        from sklearn.feature_extraction.text import CountVectorizer

        texts = [content_words(example) or example.tokens for example in examples]
        counter = CountVectorizer(analyzer=lambda text: [word for word in text if word in vocabulary.ids])
        counts = counter.fit_transform(texts)
        is_telling = (counts > 0).mean(0).A1 <= _COMMONEST
        is_telling |= is_telling.sum() < self.words.shape[1]
        lda = LatentDirichletAllocation(len(self.words), max_iter=30, random_state=self.seed % 2**32)
        likeliest = lda.fit_transform(counts[:, is_telling]).argmax(1)
        self.labels = {e.tokens: int(topic) for e, topic in zip(examples, likeliest, strict=True)}
        ids = torch.tensor(vocabulary.encode(counter.get_feature_names_out()[is_telling]))
        best = torch.tensor(lda.components_).argsort(descending=True, stable=True)[:, : self.words.shape[1]]
        self.words[:, : best.shape[1]] = ids[best]

    def forward(self, states: Tensor, contexts: Tensor, source: State, past: State) -> tuple[Tensor, Tensor]:
        """The states with what they recall added, and the weights (batch, step, slot)."""
        slots = past.get("slots", source["slots"])  # (batch, slot, slot width)
        queries = self.query(torch.cat([states, contexts], -1)) * slots.shape[-1] ** -0.5
        recalled, weights = [], []
        for state, query in zip(states.unbind(1), queries.unbind(1), strict=True):
            weights.append((slots * query[:, None]).sum(-1).softmax(-1))
            recalled.append(state + self.value((slots * weights[-1][..., None]).sum(1)))
            gate, candidate = (self.by_state(recalled[-1])[:, None] + self.by_slot(slots)).chunk(2, -1)
            slots = slots + gate.sigmoid() * (candidate.tanh() - slots)
        past["slots"] = slots
        return torch.stack(recalled, 1), torch.stack(weights, 1)
