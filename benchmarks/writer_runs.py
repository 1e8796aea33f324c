"""The runs behind the learned writers' tables, and the published figures that they stand beside."""

from pathlib import Path
from typing import NamedTuple

RESULTS = Path(__file__).with_name("results")
BANKS = {"MAWPS": "mawps", "Math23K": "math23k", "Dolphin18K": "dolphin18k/Dolphin18k.json"}
VAE_BANK = "Dolphin45"  # made by dolphin_split.py
TOPIC_WORDS = (1, 3, 10)


class Run(NamedTuple):
    bank: str
    name: str
    method: str
    changes: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.bank.lower()}/{self.name}"

    @property
    def model(self) -> str:
        """A reranked run scores the model of another."""
        return self.key.removesuffix("-reranked")

    @property
    def has_graph(self) -> bool:
        return self.method.startswith("topic-vae") and "commonsense=false" not in self.changes

    @property
    def result(self) -> Path:
        return RESULTS / f"{self.key}.json"


def _plain(bank: str, methods: str, *changes: str) -> list[Run]:
    return [Run(bank, method, method, changes) for method in methods.split()]


def with_topic_words(count: int) -> Run:
    """About a quarter of the usual schedule, for every count alike."""
    changes = (f"topic_words={count}", "epochs=8", "pretrain_epochs=4")
    return Run("Dolphin18K", f"dmr-{count}-topic-words", "dmr", changes)


_FROM_SHIPPED = (
    "own_logic=0.5",
    "memories=1",
    "pretrain_steps=100",
    "refresh=750",
    "rate=0.002",
    "select=loss",
)
_MAGNETS = "magnet-equation magnet-topic magnet"
TABLE = [
    *_plain("MAWPS", "lookup composer rnn rnn-glove transformer gpt"),
    *_plain("MAWPS", "gpt-ft", "steps=100"),
    *_plain("MAWPS", "mcpcc", "steps=200"),
    *_plain("MAWPS", f"{_MAGNETS} smr dmr"),
    *_plain("Math23K", "lookup"),
    *_plain("Math23K", "rnn", "steps=3000"),
    *_plain("Math23K", "transformer smr dmr"),
    *_plain("Dolphin18K", f"lookup {_MAGNETS} smr dmr", "topic_words=10"),
    Run("Dolphin18K", "dmr-no-memory", "dmr", ("topic_words=10", "memories=0")),
]
VAE_TABLE = [
    *_plain(VAE_BANK, "seq2seq seqgan deepgcn"),
    Run(VAE_BANK, "transformer", "transformer", ("topic_words=0", "epochs=14", "width=128", "select=loss")),
    *_plain(VAE_BANK, "topic-vae"),
    Run(VAE_BANK, "no-template", "topic-vae", ("template=false",)),
    Run(VAE_BANK, "no-commonsense", "topic-vae", ("commonsense=false",)),
    Run(VAE_BANK, "no-topic-memory", "topic-vae", ("topic_memory=false",)),
    Run(VAE_BANK, "no-latent-or-memory", "topic-vae", ("latent=false", "topic_memory=false")),
    *_plain(VAE_BANK, "topic-vae-kw"),
]
PRETRAINED = [
    Run(bank, name, "dmr", (f"steps={steps}", *_FROM_SHIPPED))
    for bank, steps in (("MAWPS", 600), ("Math23K", 1500))
    for name in ("dmr-pretrained", "dmr-pretrained-reranked")
]
READER_STEPS = {"Math23K": 1000}  # to fit a reader to the bank for reranking; otherwise the shipped one reads
RUNS = TABLE + VAE_TABLE + PRETRAINED + list(map(with_topic_words, TOPIC_WORDS))
SOLVERS = {bank: Run(bank, "solver", "solver") for bank in ("MAWPS", "Math23K")}

# BLEU-4, METEOR, ROUGE-L and ACC-eq, from Qin et al. (2024).
PUBLISHED = {
    "mawps/rnn": ".153 .175 .362 .472",
    "mawps/rnn-glove": ".592 .412 .705 .585",
    "mawps/transformer": ".544 .387 .663 .588",
    "mawps/gpt": ".368 .294 .538 .532",
    "mawps/gpt-ft": ".504 .391 .664 .512",
    "mawps/mcpcc": ".596 .427 .715 .557",
    "mawps/smr": ".618 .557 .741 .590",
    "mawps/dmr": ".655 .610 .778 .618",
    "math23k/rnn": ".196 .234 .444 .390",
    "math23k/transformer": ".301 .294 .524 .509",
    "math23k/smr": ".330 .333 .545 .511",
    "math23k/dmr": ".399 .377 .637 .544",
    "dolphin18k/magnet-equation": ".050 .135 .296",
    "dolphin18k/lookup": ".120 .168 .361",
    "dolphin18k/magnet-topic": ".123 .239 .422",
    "dolphin18k/magnet": ".125 .248 .436",
    "dolphin18k/smr": ".158 .312 .407",
    "dolphin18k/dmr": ".238 .367 .496",
}
