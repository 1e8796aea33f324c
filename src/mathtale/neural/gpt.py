"""GPT-2: untuned, fine-tuned, and as Wang, Lan and Baraniuk's MCPCC."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

from mathtale.banks.example import Example
from mathtale.banks.tokens import detokenize, fold, language_of, tokenize
from mathtale.errors import MathtaleError, quote
from mathtale.neural.model import PRETRAINING, WRITING, Decoding, Model, Text
from mathtale.neural.precision import mixed_precision
from mathtale.neural.recurrent import Solver
from mathtale.neural.settings import Settings

_IGNORED = -100
_NO_CODE = {"trust_remote_code": False}
_PARTS = "pretrained"  # in the model's folder: the base model's configuration and tokenizer


class TunedGpt(Model):
    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        self.lang = language_of(["".join(example.words) for example in examples])
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()

    def fetch(self) -> None:
        name = self.settings.pretrained
        try:
            self._adopt(
                transformers.AutoModelForCausalLM.from_pretrained(name, use_safetensors=True, **_NO_CODE),
                name,
            )
        except (OSError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise MathtaleError(
                f"The model {quote(name, 200)} cannot be loaded: {cause}", "missing"
            ) from None

    def describe(self, folder: Path) -> None:
        self.gpt.config.save_pretrained(folder / _PARTS)
        self.tokenizer.save_pretrained(folder / _PARTS)

    def attach(self, folder: Path) -> None:
        config = transformers.AutoConfig.from_pretrained(folder / _PARTS, local_files_only=True, **_NO_CODE)
        self._adopt(transformers.AutoModelForCausalLM.from_config(config, **_NO_CODE), str(folder / _PARTS))

    def _adopt(self, gpt: Any, tokenizer: str) -> None:
        self.gpt = gpt
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(tokenizer, **_NO_CODE)
        self.end: int = self.tokenizer.eos_token_id
        self.longest = min(max(len(self._text(e)) for e in self.examples[:2000]), gpt.config.n_positions // 2)

    def _ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, split_special_tokens=True))

    def _text(self, example: Example) -> list[int]:
        return [*self._ids(" " + detokenize(example.words, {}, self.lang)), self.end]

    def _prompt(self, example: Example) -> list[tuple[int, int]]:
        """Its tokens, each with the number of the topic word that it spells, or 0."""
        parts = [(0, f"Equation: {' '.join(example.equation)}\nTopics:")]
        parts += [*enumerate((f" {topic}" for topic in example.topics), 1), (0, "\nMath word problem:")]
        return [(token, topic) for topic, text in parts for token in self._ids(text)][
            -self.gpt.config.n_positions // 2 :
        ]

    def _pad(self, rows: Sequence[list[int]], value: int, side: str = "right") -> Tensor:
        tensors = [torch.tensor(row, device=self.device) for row in rows]
        return nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=value, padding_side=side)

    def _teach(self, examples: Sequence[Example], kept: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The texts' logits, and by (batch, step) the tokens wanted. `kept` gates the topic words."""
        pairs = [(self._prompt(example), self._text(example)[: self.longest]) for example in examples]
        ids = self._pad([[token for token, _ in prompt] + text for prompt, text in pairs], self.end)
        wanted = self._pad([[_IGNORED] * len(prompt) + text for prompt, text in pairs], _IGNORED)[:, 1:]
        vectors = self.gpt.get_input_embeddings()(ids)
        if kept is not None:
            topics = self._pad(
                [[topic for _, topic in prompt] + [0] * len(text) for prompt, text in pairs], 0
            )
            vectors = vectors * functional.pad(kept, (1, 0), value=1).gather(1, topics)[..., None]
        states = self.gpt.base_model(inputs_embeds=vectors[:, :-1], use_cache=False).last_hidden_state
        return self.gpt.get_output_embeddings()(states[wanted != _IGNORED]).float(), wanted

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        logits, wanted = self._teach(examples)
        return functional.cross_entropy(logits, wanted[wanted != _IGNORED])

    def write(self, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
        prompts = [[token for token, _ in self._prompt(example)] for example in examples]
        ids = self._pad(prompts, self.end, "left")
        options = {"do_sample": True, "top_p": 0.9} if decoding.sampler else {"num_beams": decoding.beam}
        is_mixed = mixed_precision(self.device.type == "cpu") == "bf16"
        with torch.random.fork_rng(), torch.autocast(self.device.type, torch.bfloat16, is_mixed):
            torch.manual_seed(int(torch.randint(2**62, (), generator=decoding.sampler)))
            written = self.gpt.generate(
                ids,
                attention_mask=self._pad([[1] * len(prompt) for prompt in prompts], 0, "left"),
                min_new_tokens=3,
                max_new_tokens=self.longest,
                eos_token_id=[self.end, *self._ids("\n")[:1]],
                pad_token_id=self.end,
                **options,
            )
        texts = self.tokenizer.batch_decode(written[:, ids.shape[1] :], skip_special_tokens=True)
        return [tuple(map(fold, tokenize(text))) for text in texts]


class Gpt(TunedGpt):
    phases = ()


class Mcpcc(TunedGpt):
    """A selector learns which topic words to keep, and a reader must find the equation in what is written."""

    phases = (PRETRAINING, WRITING)
    _CONSISTENCY, _SPARSITY, _KEPT = 0.1, 0.05, 0.8

    def _adopt(self, gpt: Any, tokenizer: str) -> None:
        super()._adopt(gpt, tokenizer)
        words, width = gpt.get_input_embeddings().weight.shape
        self.reader = Solver(self.settings, self.examples)
        self.reader_embedding = nn.Embedding(words, self.settings.embedding)
        self.selector = nn.Linear(2 * width, 1)

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        if phase == PRETRAINING:  # the reader learns from the references
            ids = self._pad([self._text(example) for example in examples], _IGNORED)
            return self._reading_loss(examples, self.reader_embedding(ids.clamp(min=0)), ids != _IGNORED)
        if not self.training:
            return super().forward(examples, phase)
        kept, divergence = self._select(examples)
        logits, wanted = self._teach(examples, kept)
        is_text = wanted != _IGNORED
        soft = functional.gumbel_softmax(logits) @ self.reader_embedding.weight.detach()  # (text token, size)
        lengths = is_text.sum(1)
        vectors = nn.utils.rnn.pad_sequence(list(soft.split(lengths.tolist())), batch_first=True)
        mask = torch.arange(vectors.shape[1], device=self.device) < lengths[:, None]
        self.reader.requires_grad_(False)  # or it would learn to forgive the writer
        consistency = self._reading_loss(examples, vectors, mask)
        self.reader.requires_grad_(True)
        likelihood = functional.cross_entropy(logits, wanted[is_text])
        return likelihood + self._CONSISTENCY * consistency + self._SPARSITY * divergence

    def _reading_loss(self, examples: Sequence[Example], vectors: Tensor, mask: Tensor) -> Tensor:
        return self.reader.loss(self.reader.batch(examples), self.reader.read([(vectors, mask)]))

    def _select(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """A straight-through draw of 0 or 1 for each topic word, and its divergence from the prior."""
        firsts = self._pad(
            [[self._ids(f" {t}")[0] for t in e.topics] or [self.end] for e in examples], _IGNORED
        )
        is_real = firsts != _IGNORED
        words = self.gpt.get_input_embeddings().weight.detach()[firsts.clamp(min=0)]  # (batch, topic, width)
        context = functional.scaled_dot_product_attention(words, words, words, is_real[:, None])
        prior = torch.tensor(self._KEPT, device=self.device)
        logits = self.selector(torch.cat([words, context], -1))[..., 0].float() + prior.logit()
        chance, bernoulli = logits.sigmoid(), torch.distributions.Bernoulli
        divergence = torch.distributions.kl_divergence(bernoulli(logits=logits), bernoulli(prior))[
            is_real
        ].mean()
        return chance.detach().bernoulli() + chance - chance.detach(), divergence
