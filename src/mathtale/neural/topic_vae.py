"""Cao et al.'s writer: a conditional VAE over the equation, with a topic memory and commonsense.

Each part has a switch in the settings: `template`, `latent`, `topic_memory` and `commonsense`.
"""

from collections.abc import Sequence
from math import inf
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence
from torch.nn import functional

from mathtale.banks.example import Example
from mathtale.banks.postfix import sort_of
from mathtale.neural.commonsense import Commonsense
from mathtale.neural.layers import Dropout, Embedding, State, SummedGru, attend, extend
from mathtale.neural.model import PRETRAINING, WRITING, Decoding, Text
from mathtale.neural.network import Batch, Network
from mathtale.neural.next_word import NextWord
from mathtale.neural.seq2seq import ConvEncoder, run_gru
from mathtale.neural.settings import Settings
from mathtale.neural.topic_memory import TopicMemory
from mathtale.neural.vocabulary import BLANK, PAD, SLOTS, START
from mathtale.problem import Retrieved

_SORTS = ("number", "unknown", "operator")
_TOPIC_WEIGHT, _LAYER_PACE = 0.5, 0.05
_SHOWN = 5  # topic words and paths, in an explanation


class TopicVae(Network):
    sort_of: Tensor  # (word,)

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        width, words = settings.width, len(self.vocabulary)
        self.phases = (PRETRAINING, WRITING) if settings.commonsense else (WRITING,)
        self.embedding, self.sorts = Embedding(words, width), nn.Embedding(len(_SORTS), width)
        sorts = [_SORTS.index(sort_of(token)) for token in self.vocabulary.tokens]
        self.register_buffer("sort_of", torch.tensor(sorts), persistent=False)
        self.dropout = Dropout(settings.dropout)
        self.encoder, self.content = SummedGru(width), nn.Linear(width, width)
        if settings.template:
            self.template_encoder, self.template_gate = SummedGru(width), nn.Linear(width, width)
        self.prior = nn.Linear(width, 2 * width)
        if settings.latent:
            self.problem_encoder, self.posterior = ConvEncoder(width), nn.Linear(width, 2 * width)
        self.memory = TopicMemory(settings) if settings.topic_memory else None
        self.commonsense = Commonsense(settings, words) if settings.commonsense else None
        if settings.topic_words:
            self.keyword_encoder, self.keyword_key = SummedGru(width), nn.Linear(width, width, bias=False)
        self.first, self.rnn = nn.Linear(3 * width, width), nn.GRU(width, width, batch_first=True)
        self.key = nn.Linear(width, width, bias=False)
        self.output = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh(), Dropout(settings.dropout))
        self.copy_gate = nn.Linear(2 * width, 2)  # for numbers, and for keywords
        self.latest: State = {}  # the source of the last text written

    def fetch(self) -> None:
        if self.memory:
            self.memory.fit(self.examples, self.vocabulary)

    def paces(self, phase: str) -> list[tuple[list[nn.Parameter], float]]:
        """A node is seen seldom, and needs long steps. The graph's layers are seen always."""
        layers = set(self.commonsense.layers.parameters()) if self.commonsense else set()
        slow, others = ([p for p in self.parameters() if (p in layers) is side] for side in (True, False))
        return [(others, 1), (slow, _LAYER_PACE)] if slow else [(others, 1)]

    def refresh(self) -> None:
        if self.commonsense:
            self.commonsense.refresh()

    def embed(self, ids: Tensor) -> Tensor:
        """What is learned here is added to what the graph taught."""
        return self.embedding(ids) + (self.commonsense.known[ids] if self.commonsense else 0)

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        if phase == PRETRAINING and self.commonsense:
            return self.commonsense.link_loss()
        batch, settings = self.batch(examples), self.settings
        source, prior = self._read_equation(batch)
        latent, extra = prior.mean, torch.zeros((), device=self.device)
        if settings.latent:
            posterior = self._read_problem(batch)
            noise = None if self.training else torch.Generator().manual_seed(settings.seed)
            latent, kl = _drawn(posterior, noise), kl_divergence(posterior, prior).sum(-1).mean()
            warm = self.step * settings.batch / len(self.examples) / settings.anneal_epochs
            extra = min(warm, 1) * kl.clamp(min=settings.free_nats) if self.training else kl
        topics = None
        if self.memory and self.training:
            topics = torch.tensor([self.memory.labels[e.tokens] for e in examples], device=self.device)
            extra = extra + _TOPIC_WEIGHT * functional.cross_entropy(self.memory.selector(latent), topics)
        length = fmean(len(example.words) + 1 for example in examples)  # the loss is by the token
        return self.loss(batch, self._started(source, latent, topics)) + extra / length

    def _read_equation(self, batch: Batch) -> tuple[State, Normal]:
        ids = batch.equations
        mask = ids != PAD
        sorts = self.sort_of[ids]
        states = self.content(self.encoder(self.dropout(self.embedding(ids) + self.sorts(sorts)), mask))
        if self.settings.template:
            template = self.embedding(ids.masked_fill(sorts == _SORTS.index("number"), BLANK)) + self.sorts(
                sorts
            )
            states = states * self.template_gate(self.template_encoder(template, mask)).sigmoid()
        last = states[torch.arange(len(ids)), mask.sum(1) - 1].float()
        source = {"ids": ids, "states": states, "keys": self.key(states), "last": last}
        if self.settings.topic_words:
            keywords = batch.topics
            read = self.keyword_encoder(self.dropout(self.embed(keywords)), keywords != PAD)
            source |= {"keywords": keywords, "keyword states": read, "keyword keys": self.keyword_key(read)}
            source["last"] = last = last + read[:, 0]
        return source, _gaussian(self.prior(last))

    def _read_problem(self, batch: Batch) -> Normal:
        """In training some words are masked and some deleted, so that the latent cannot simply store them."""
        share, texts = self.settings.word_dropout * self.training, []
        for example in batch.examples:
            pairs = zip(
                self.vocabulary.encode(example.tokens), torch.rand(len(example.words)).tolist(), strict=True
            )
            texts.append(
                [START, *(BLANK if draw < 2 * share else word for word, draw in pairs if draw >= share)]
            )
        ids = self.pad(texts)
        return _gaussian(self.posterior(self.problem_encoder(self.embed(ids), ids != PAD)))

    def _started(self, source: State, latent: Tensor, topics: Tensor | None) -> State:
        last = source["last"]
        source = source | {"hidden": self.first(torch.cat([last, latent, last * latent], -1)).float().tanh()}
        if self.memory:
            likeliest = self.memory.selector(latent).argmax(-1)
            topics = likeliest if topics is None else torch.where(topics < 0, likeliest, topics)
            source |= {"topic": topics, "slots": self.memory.slot(self.embed(self.memory.words))[topics]}
        return source

    def source(self, batch: Batch, decoding: Decoding) -> State:
        source, prior = self._read_equation(batch)
        noise = decoding.sampler or torch.Generator().manual_seed(self.settings.seed)
        spread = 1 if decoding.sampler else self.settings.spread
        latent = _drawn(prior, noise, spread) if self.settings.latent else prior.mean
        forced = (
            None if decoding.topic is None else torch.full((len(latent),), decoding.topic, device=self.device)
        )
        self.latest = self._started(source, latent, forced)
        return self.latest

    def inputs(self) -> State:
        if self.commonsense:
            self.commonsense.tabulate(self.embed)
        return super().inputs() | {
            "noise": torch.zeros(1, self.settings.noise_width),
            "topic": torch.tensor([-1]),
        }

    def start(self, inputs: State) -> State:
        source, prior = self._read_equation(Batch((), [], inputs["equation"], inputs["topics"]))
        latent = (
            prior.mean + prior.stddev * inputs["noise"][:, : self.settings.width]
            if self.settings.latent
            else prior.mean
        )
        return self._started(source, latent, inputs["topic"])

    def next_word(self, tokens: Tensor, source: State, past: State) -> NextWord:
        return self._decode(tokens, source, past)[0]

    def _decode(self, tokens: Tensor, source: State, past: State) -> tuple[NextWord, Tensor | None]:
        inputs = self.commonsense(tokens, self.embed) if self.commonsense else self.embed(tokens)
        states = run_gru(self.rnn, self.dropout(inputs), source["hidden"], past)  # (batch, step, width)
        ids = source["ids"]
        attention = attend(states, source["keys"], ids != PAD)
        context = attention @ source["states"]
        copies = [(ids, attention * ((ids >= SLOTS.start) & (ids < SLOTS.stop))[:, None])]
        if (keywords := source.get("keywords")) is not None:
            # A keyword that has been written steps back, or the text would go round and round on it.
            written = extend(past, "tokens", tokens)[..., None] == keywords[:, None]  # (batch, step, keyword)
            is_fresh = written.long().cumsum(1)[:, -tokens.shape[1] :] == 0
            is_open = (is_fresh & (keywords != PAD)[:, None]) | (keywords == START)[:, None]
            scores = (states @ source["keyword keys"].transpose(-1, -2)).float()
            attention = scores.masked_fill(~is_open, -inf).softmax(-1)
            context = context + attention @ source["keyword states"]
            copies.append((keywords, attention * (keywords != START)[:, None]))
        states, recall = self.memory(states, context, source, past) if self.memory else (states, None)
        both = torch.cat([states, context], -1)
        # The pointer: a gate's share goes to what can be copied, as far as attention rests on it.
        gates = functional.pad(self.copy_gate(both).float(), (0, 1)).softmax(-1)
        copied = torch.cat([weights * gates[..., i, None] for i, (_, weights) in enumerate(copies)], -1)
        words = torch.cat([words for words, _ in copies], -1)
        return NextWord(self.output(both), self.embedding, (words, copied)), recall

    @torch.no_grad()
    def divergence(self, examples: Sequence[Example]) -> list[float] | None:
        if not self.settings.latent:
            return None
        batches = (self.batch(examples[i : i + 64]) for i in range(0, len(examples), 64))
        each = (kl_divergence(self._read_problem(b), self._read_equation(b)[1]).sum(-1) for b in batches)
        return [kl for part in each for kl in part.tolist()]

    def topic_words(self) -> list[list[str]]:
        rows = self.memory.words.tolist() if self.memory else []
        return [[self.vocabulary.tokens[word] for word in row if word != PAD] for row in rows]

    @torch.no_grad()
    def explain(self, example: Example, text: Text) -> list[Retrieved]:
        """The topic words and the paths that the last text attended to most."""
        ids, words = torch.tensor([[START, *self.vocabulary.encode(text)]]), self.vocabulary.tokens
        _, recall = self._decode(ids.to(self.device), self.latest, {})
        found = []
        if self.memory and recall is not None:
            topic = int(self.latest["topic"][0])
            peaks = sorted(zip(recall[0].amax(0).tolist(), self.topic_words()[topic], strict=False))
            found += [
                Retrieved(f"topic {topic + 1}", word, round(peak, 3)) for peak, word in peaks[::-1][:_SHOWN]
            ]
        if graph := self.commonsense:
            paths = []
            for word in dict.fromkeys(ids[0].tolist()):
                weights = graph.attend(torch.tensor([word], device=self.device), self.embed)[0][0]
                best = int(weights.argmax())
                path = [
                    words[i]
                    for i in (word, int(graph.near[word, best]), int(graph.far[word, best]))
                    if i != PAD
                ]
                paths += [Retrieved("path", " > ".join(path), round(float(weights[best]), 3))] * (
                    len(path) > 1
                )
            found += sorted(paths, key=lambda path: -path.score)[:_SHOWN]
        return found


def _gaussian(parameters: Tensor) -> Normal:
    mean, spread = parameters.float().chunk(2, -1)
    return Normal(mean, (spread.clamp(-8, 8) / 2).exp(), validate_args=False)


def _drawn(gaussian: Normal, noise: torch.Generator | None, spread: float = 1) -> Tensor:
    return gaussian.mean + spread * gaussian.stddev * torch.randn(gaussian.mean.shape, generator=noise).to(
        gaussian.mean.device
    )
