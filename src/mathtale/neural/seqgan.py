"""SeqGAN (Yu et al. 2017): the attention GRU, trained on by policy gradient against a discriminator."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from mathtale.banks.example import Example
from mathtale.neural.layers import Embedding
from mathtale.neural.model import ADVERSARIAL, WRITING, Decoding
from mathtale.neural.seq2seq import ConvEncoder, Seq2Seq
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import END, PAD, START

_GENERATOR_PACE = 0.1


class Discriminator(nn.Module):
    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.embedding, self.encoder = Embedding(words, width), ConvEncoder(width)
        self.verdict = nn.Linear(width, 1)

    def forward(self, texts: Tensor) -> Tensor:
        """For each text, the log-odds that a person wrote it."""
        return self.verdict(self.encoder(self.embedding(texts), texts != PAD))[:, 0].float()


class SeqGan(Seq2Seq):
    phases = (WRITING, ADVERSARIAL)

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        self.discriminator = Discriminator(len(self.vocabulary), settings.width)

    def paces(self, phase: str) -> list[tuple[list[nn.Parameter], float]]:
        own = [p for name, p in self.named_parameters() if not name.startswith("discriminator.")]
        return [(own, 1 if phase == WRITING else _GENERATOR_PACE), (list(self.discriminator.parameters()), 1)]

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        likelihood = super().forward(examples, phase)
        if phase != ADVERSARIAL or not self.training:
            return likelihood
        return likelihood + self.contest(examples)  # without the likelihood, the generator forgets English

    def contest(self, examples: Sequence[Example]) -> Tensor:
        """The discriminator's loss, and the generator's. A text's reward is shared by all its words."""
        sampler = torch.Generator().manual_seed(int(torch.randint(2**62, ())))
        with torch.no_grad():
            written = self.eval().write(examples, Decoding(sampler=sampler))
        self.train()
        fake, real = (
            self.pad([[START, *self.vocabulary.encode(text), END] for text in texts])
            for texts in (written, [example.tokens for example in examples])
        )
        verdicts = self.discriminator(fake)
        judging = functional.softplus(verdicts).mean() + functional.softplus(-self.discriminator(real)).mean()
        rewards = verdicts.detach().sigmoid()
        scores = self.decode(fake[:, :-1], self.encode(self.batch(examples)), {})
        chosen = scores.gather(-1, fake[:, 1:, None])[..., 0]  # (batch, step)
        return judging - (chosen * (rewards - rewards.mean())[:, None])[fake[:, 1:] != PAD].mean()
