"""Commonsense: word embeddings from a graph attention network, and attention over paths of two hops."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from math import inf

import torch
from torch import Tensor, nn
from torch.nn import functional

from mathtale.neural.padding import is_traced, roomy
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import PAD, Vocabulary

Links = Mapping[tuple[str, str], int]  # how often two words are linked

_ALPHA = 0.7  # of a far neighbour's own link, beside its path
_LINKS_A_STEP, _HELD_OUT = 1024, 20  # one link in so many is kept for validation


class GraphAttention(nn.Module):
    """One layer of Veličković et al.'s network, over a fixed number of neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.value, self.scores = nn.Linear(width, width, bias=False), nn.Linear(width, 2, bias=False)
        self.value.weight.data = torch.eye(width)  # it starts by adding the neighbours' mean

    def forward(self, vectors: Tensor, around: Tensor) -> Tensor:
        """`around` is (word, neighbour), with the word itself first."""
        values = self.value(vectors)
        own, theirs = self.scores(values).float().unbind(-1)
        scores = functional.leaky_relu(own[:, None] + theirs[around], 0.2)
        scores[:, 1:] = scores[:, 1:].masked_fill(around[:, 1:] == PAD, -inf)
        weights = scores.softmax(-1)
        return vectors + functional.embedding_bag(
            around, values.float(), mode="sum", per_sample_weights=weights
        )


class Commonsense(nn.Module):
    near: Tensor  # (word, path): the neighbour, or the word that a path goes through
    far: Tensor  # (word, path): where a path of two hops ends; PAD for one hop
    table: Tensor
    known: Tensor  # (word, width): the pre-trained embeddings, zero outside the graph

    def __init__(self, settings: Settings, words: int) -> None:
        super().__init__()
        width, self.count = settings.width, settings.neighbours
        for name in ("near", "far"):
            self.register_buffer(name, torch.full((words, 2 * self.count), PAD))
        self.register_buffer("known", torch.zeros(words, width))
        self.links = torch.zeros(0, 3, dtype=torch.long)  # two words, and how often they are linked
        self.nodes = nn.Parameter(torch.randn(words, width) * 0.1)
        self.layers = nn.ModuleList(GraphAttention(width) for _ in range(2))
        self.start, self.end = nn.Linear(width, width), nn.Linear(width, width, bias=False)  # Wg's halves
        self.through, self.query = nn.Linear(width, width, bias=False), nn.Linear(width, width, bias=False)
        self.context, self.cell = nn.Linear(width, width), nn.GRUCell(width, width)

    def set_links(self, links: Links, vocabulary: Vocabulary) -> None:
        """Each word keeps the neighbours that are linked most often, and then the commonest in the bank."""
        weights: dict[int, Counter[int]] = defaultdict(Counter)
        for (one, other), count in links.items():
            a, b = vocabulary.ids[one], vocabulary.ids[other]
            weights[a][b] += count
            weights[b][a] += count
        best = {a: sorted(own, key=lambda b: (-own[b], b))[: self.count] for a, own in weights.items()}
        for word, nearest in best.items():
            paths = {word: word} | dict.fromkeys(nearest, PAD)
            for place in range(self.count):  # round by round, so that no one neighbour takes all the room
                paths |= {j: k for k in nearest for j in best[k][place : place + 1] if j not in paths}
            kept = [(k, j) if k != PAD else (j, PAD) for j, k in paths.items() if j != word][: 2 * self.count]
            self.near[word, : len(kept)], self.far[word, : len(kept)] = torch.tensor(kept).T
        self.links = torch.tensor(sorted((a, b, own[b]) for a, own in weights.items() for b in own if a < b))

    def embeddings(self) -> Tensor:
        direct = self.near[:, : self.count].masked_fill(self.far[:, : self.count] != PAD, PAD)
        around = torch.cat([torch.arange(len(direct), device=direct.device)[:, None], direct], 1)
        vectors = self.layers[1](functional.elu(self.layers[0](self.nodes, around)), around)
        return vectors - vectors[self.near[:, 0] != PAD].mean(0)  # or all drift the same way

    def link_loss(self) -> Tensor:
        """Link prediction: each link's far end must stand out among those of the other links."""
        is_held_out = torch.arange(len(self.links)) % _HELD_OUT == 0
        links = self.links[~is_held_out if self.training and len(self.links) > 1 else is_held_out]
        draws = None if self.training else torch.Generator().manual_seed(0)
        links = links[torch.multinomial(links[:, 2].float(), _LINKS_A_STEP, True, generator=draws), :2]
        one, other = functional.normalize(self.embeddings(), dim=-1)[links.T.to(self.nodes.device)]
        scores = 10 * (one @ other.T).float()
        wanted = torch.arange(len(scores), device=scores.device)
        return (functional.cross_entropy(scores, wanted) + functional.cross_entropy(scores.T, wanted)) / 2

    @torch.no_grad()
    def refresh(self) -> None:
        vectors = functional.normalize(self.embeddings().float(), dim=-1)
        self.known = 0.7 * vectors.shape[1] ** 0.5 * vectors * (self.near[:, :1] != PAD)

    def attend(self, words: Tensor, embed: Callable[[Tensor], Tensor]) -> tuple[Tensor, Tensor]:
        """For each word, the weight of each of its paths, and their sum g."""
        near, far = self.near[words], self.far[words]  # (word, path)
        e_i, e_k, e_j = embed(words), embed(near), embed(far)
        start, end = self.start(e_i)[:, None], self.end(e_j)
        e_ik, e_kj = (start + self.end(e_k)).tanh(), (self.start(e_k) + end).tanh()
        via = _ALPHA * (start + end).tanh() + (1 - _ALPHA) * (e_ik * self.through(e_kj)).sigmoid()
        paths = torch.where((far == PAD)[..., None], e_ik, via)  # (word, path, width)
        scores = (paths * self.query(e_i)[:, None]).sum(-1).float() * paths.shape[-1] ** -0.5
        weights = scores.masked_fill(near == PAD, -1e4).softmax(-1) * (near != PAD)
        return weights, (paths * weights[..., None]).sum(1)

    def tabulate(self, embed: Callable[[Tensor], Tensor]) -> None:
        """For export, every word's input ahead of time."""
        self.register_buffer("table", self(torch.arange(len(self.near)), embed), persistent=False)

    def forward(self, tokens: Tensor, embed: Callable[[Tensor], Tensor]) -> Tensor:
        """The decoder's inputs. Each depends on its word alone, so each word is worked out once."""
        if is_traced():
            return functional.embedding(tokens, self.table)
        words, places = tokens.unique(return_inverse=True)
        words = functional.pad(words, (0, roomy(len(words)) - len(words)))
        linked = (self.near[words, 0] != PAD).nonzero()[:, 0]
        _, sums = self.attend(functional.pad(words[linked], (0, roomy(len(linked) + 1) - len(linked))), embed)
        vectors = embed(words)
        summed = torch.zeros_like(vectors).index_copy(0, linked, sums[: len(linked)].float())
        with torch.autocast(tokens.device.type, enabled=False):
            # The sum keeps the word itself in view, which a cell that starts at random would blur.
            return functional.embedding(places, vectors + self.cell(vectors, self.context(summed)))
