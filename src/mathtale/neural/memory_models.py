"""Qin et al.'s writers, which retrieve training problems and copy from them.

SMR has one memory, of whole problems. DMR splits each problem in two: its scenario is retrieved by the topic
words and added to them, and its logic is retrieved by the equation and copied from.
"""

from collections.abc import Sequence
from functools import cached_property
from math import inf
from typing import NamedTuple

import torch
from torch import Tensor, nn

from mathtale.banks.example import Example
from mathtale.banks.similarity import groups
from mathtale.neural.copying import CopyAttention
from mathtale.neural.exact_logic import ExactLogic, numbered_blanks
from mathtale.neural.layers import (
    Dropout,
    Embedding,
    RecurrentEncoder,
    State,
    TransformerDecoder,
    TransformerEncoder,
    placed,
)
from mathtale.neural.model import PRETRAINING, WRITING, Text
from mathtale.neural.network import Batch, Network
from mathtale.neural.next_word import NextWord
from mathtale.neural.padding import squeezed, trimmed
from mathtale.neural.retriever import Retriever
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import BLANK, BREAK, END, PAD, START
from mathtale.problem import Retrieved

_LAST_RESORT = 1e4
_VARIETY, _STRIDE = 0.4, 97  # one random number gives each item a bonus of its own


class Found(NamedTuple):
    places: Tensor  # (batch, k), in the memory
    relevance: Tensor  # (batch, k)


class MemoryModel(Network):
    queries: dict[str, tuple[str, ...]]  # by memory; the last memory is the one copied from
    is_fused: bool

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        # A text stands once, so leaving out an example's own item leaves out its duplicates too.
        self.memory = list({example.tokens: example for example in examples}.values())
        self.places = {example.tokens: place for place, example in enumerate(self.memory)}
        self.count = min(settings.memories, len(self.memory) - 1)
        self.phases = (PRETRAINING, WRITING) if self.count else (WRITING,)
        words, width = len(self.vocabulary), settings.width
        self.retrievers = {
            name: Retriever(settings, words, [self.item(example, name) for example in self.memory], asks)
            for name, asks in self.queries.items()
            if self.count
        }
        self.exact = ExactLogic(self.memory, self.vocabulary) if settings.exact_logic else None
        self.retrieval = nn.ModuleDict(self.retrievers)
        self.embedding, self.dropout = Embedding(words, width), Dropout(settings.dropout)
        self.relevant = nn.Parameter(
            torch.randn(width)
        )  # marks a retrieved word, the more so the higher its f
        self.topic_encoder = TransformerEncoder(settings, settings.encoder_layers, width)
        self.equation_encoder = RecurrentEncoder(width, width, settings.rnn_layers)
        self.fusion = TransformerEncoder(settings, settings.fusion_layers, width) if self.is_fused else None
        self.memory_encoder = (
            TransformerEncoder(settings, settings.memory_layers, width) if self.count else None
        )
        self.decoder, self.copying = TransformerDecoder(settings), CopyAttention(settings)

    @cached_property
    def near(self) -> dict[int, list[int]]:
        alike = ([self.places[text] for text in group] for group in groups(list(self.places)))
        return {place: group for group in alike for place in group}

    def item(self, example: Example, memory: str) -> list[int]:
        raise NotImplementedError

    def retrieve(self, batch: Batch, noise: Tensor | None = None) -> dict[str, Found]:
        raise NotImplementedError

    def barred(self, batch: Batch) -> Tensor:
        """To add to the scores. In training an example never finds itself, and at times no near-duplicate."""
        bars = torch.zeros(len(batch.topics), len(self.memory))
        for row, example in zip(bars, batch.examples if self.training else (), strict=False):
            place = self.places[example.tokens]
            if self.settings.hide_near and torch.rand(()) < self.settings.hide_near:
                row[self.near[place]] = -_LAST_RESORT
            row[place] = -inf
        return bars.to(self.device)

    def best(self, scores: Tensor, barred: Tensor) -> Tensor:
        return (scores.detach() + barred).topk(self.count).indices

    def paces(self, phase: str) -> list[tuple[list[nn.Parameter], float]]:
        """At the writer's rate, a retriever forgets its pre-training and outruns its index."""
        others = [p for name, p in self.named_parameters() if not name.startswith("retrieval.")]
        pace = self.settings.retriever_pace if phase == WRITING else 1
        return [(others, 1), (list(self.retrieval.parameters()), pace)]

    def refresh(self) -> None:
        for retriever in self.retrievers.values():
            retriever.refresh()

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        if phase != PRETRAINING:
            return super().forward(examples, phase)
        batch = self.batch(examples)
        losses = [
            r.contrast(batch, [self.item(e, name) for e in examples]) for name, r in self.retrievers.items()
        ]
        return torch.stack(losses).sum()

    def encode(self, batch: Batch) -> State:
        return self._encode(batch, self.retrieve(batch) if self.count else {})

    def inputs(self) -> State:
        return super().inputs() | {"noise": torch.zeros(1, self.settings.noise_width)}

    def start(self, inputs: State) -> State:
        """With the items that were retrieved, and their scores."""
        batch = Batch((), [], inputs["equation"], inputs["topics"])
        found = self.retrieve(batch, inputs["noise"]) if self.count else {}
        source = self._encode(batch, found)
        for name, (places, relevance) in found.items():
            source |= {f"found {name}": self.retrievers[name].items[places], f"scores {name}": relevance}
        return source

    def _encode(self, batch: Batch, found: dict[str, Found]) -> State:
        topics, weights = self.topics(batch, found)
        equations = batch.equations
        words = self.topic_encoder(self.dropout(placed(self._marked(topics, weights))), topics != PAD)
        source = torch.cat([words, self.equation_encoder(self.embedding(equations), equations != PAD)], 1)
        mask = torch.cat([topics, equations], 1) != PAD
        if self.fusion:
            source = self.fusion(source, mask)
        copied = [(topics, source[:, : topics.shape[1]], weights)] * (self.settings.copy_topics or not found)
        if self.memory_encoder:
            name, (places, relevance) = list(found.items())[-1]
            ids = trimmed(self.retrievers[name].items[places])  # (batch, k, token)
            weights = relevance[..., None].expand_as(ids)
            vectors = self.dropout(placed(self._marked(ids, weights).flatten(0, 1)))
            vectors = self.memory_encoder(vectors, ids.flatten(0, 1) != PAD).unflatten(0, places.shape)
            ids = self.exact.plain[ids] if self.exact else ids
            copied.append((ids.flatten(1), vectors.flatten(1, 2), weights.flatten(1)))
        parts = [torch.cat(part, 1) for part in zip(*copied, strict=True)]
        return self.decoder.read(source, mask) | self.copying.read(*squeezed(parts[0] != PAD, *parts))

    def topics(self, batch: Batch, found: dict[str, Found]) -> tuple[Tensor, Tensor]:
        """The topic words, and for each its f: zero for those that were given."""
        ids = batch.topics
        return ids, torch.zeros(ids.shape, device=ids.device)

    def _marked(self, ids: Tensor, relevance: Tensor) -> Tensor:
        return self.embedding(ids) + relevance[..., None] * self.relevant

    def next_word(self, tokens: Tensor, source: State, past: State) -> NextWord:
        states = self.decoder(self.embedding(tokens), source, past)
        return self.copying(states, tokens, source, past, self.embedding)

    @torch.no_grad()
    def explain(self, example: Example, text: Text) -> list[Retrieved]:
        return [
            Retrieved(name, self.vocabulary.shown(self.item(self.memory[place], name)), round(score, 3))
            for name, (places, relevance) in (
                self.retrieve(self.batch([example])) if self.count else {}
            ).items()
            for place, score in zip(places[0].tolist(), relevance[0].tolist(), strict=True)
        ]


class Smr(MemoryModel):
    queries = {"problem": ("topics", "equation")}
    is_fused = False

    def item(self, example: Example, memory: str) -> list[int]:
        return [START, *self.vocabulary.encode(example.tokens), END]

    def retrieve(self, batch: Batch, noise: Tensor | None = None) -> dict[str, Found]:
        retriever = self.retrievers["problem"]
        query = retriever.query(batch)
        places = self.best(retriever.scores(query), self.barred(batch))
        return {"problem": Found(places, retriever.relevance(query, places))}


class Dmr(MemoryModel):
    queries = {"scenario": ("topics",), "logic": ("equation",)}
    is_fused = True

    def item(self, example: Example, memory: str) -> list[int]:
        """The logic keeps its number slots, and has a blank for each word of the scenario."""
        words = list(zip(self.vocabulary.encode(example.tokens), example.roles, strict=True))
        if memory == "scenario":
            return [BREAK, *(word for word, role in words if role == "s")]
        if self.settings.exact_logic:
            return [START, *numbered_blanks(example, self.vocabulary), END]
        return [START, *(BLANK if role == "s" else word for word, role in words), END]

    def retrieve(self, batch: Batch, noise: Tensor | None = None) -> dict[str, Found]:
        scenario, logic = self.retrievers["scenario"], self.retrievers["logic"]
        topics, equation = scenario.query(batch), logic.query(batch)
        by_topics, barred = scenario.scores(topics), self.barred(batch)
        settings = self.best(by_topics, barred)
        # Hundreds of items suit a common equation equally well. Their scenarios decide among them.
        lean = self.settings.scenario_weight * by_topics
        scores = logic.scores(equation) + lean
        if self.exact:
            scores, lean = scores + self.exact.bonus(batch.equations, batch.topics), 0 * lean
            if noise is not None:  # so that each round of sampling follows another item
                scores = scores + _VARIETY * torch.sin(
                    noise[:, :1] * _STRIDE * torch.arange(len(self.memory))
                )
        if self.training and self.settings.own_logic:
            is_given = torch.rand(len(barred), 1, device=barred.device) < self.settings.own_logic
            barred = torch.where(is_given & barred.isinf(), inf, barred)
        frames = self.best(scores, barred)
        return {
            "scenario": Found(settings, scenario.relevance(topics, settings)),
            "logic": Found(frames, logic.relevance(equation, frames) + lean.gather(1, frames)),
        }

    def topics(self, batch: Batch, found: dict[str, Found]) -> tuple[Tensor, Tensor]:
        ids, weights = super().topics(batch, found)
        if not found:
            return ids, weights
        places, relevance = found["scenario"]
        words = trimmed(self.retrievers["scenario"].items[places])  # (batch, k, token)
        ids = torch.cat([ids, words.flatten(1)], 1)
        weights = torch.cat([weights, relevance[..., None].expand_as(words).flatten(1)], 1)
        ids, weights = squeezed(ids != PAD, ids, weights)
        return ids, weights
