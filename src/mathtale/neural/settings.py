"""The settings of a learned writer. docs/training.md says what each one does."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from mathtale.errors import MathtaleError, quote
from mathtale.neural.methods import EQUATION_ONLY, TOPIC_VAES

LENGTH_POWER = 0.6  # in beam search
TEMPERATURE, NUCLEUS = 0.8, 0.9  # in sampling

Size = Annotated[int, Meta(ge=1, le=8192)]
Layers = Annotated[int, Meta(ge=1, le=48)]
Count = Annotated[int, Meta(ge=1, le=10**9)]
Few = Annotated[int, Meta(ge=0, le=20)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Weight = Annotated[float, Meta(ge=0, le=1000)]


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The defaults are the preset "small"."""

    seed: Annotated[int, Meta(ge=0, le=2**62)] = 1
    topic_words: Few = 5
    number_kinds: bool = False

    width: Size = 192
    feed_forward: Size = 384
    heads: Size = 4
    dropout: Share = 0.15
    encoder_layers: Layers = 1
    decoder_layers: Layers = 2
    memory_layers: Layers = 1
    fusion_layers: Layers = 1
    rnn_layers: Layers = 1
    embedding: Size = 192
    pretrained: str = "openai-community/gpt2"
    encoder_pace: Weight = 0.15

    memories: Few = 3
    retriever_width: Size = 128
    retriever_layers: Layers = 1
    retriever_pace: Weight = 0.05
    refresh: Count = 200
    copy_topics: bool = True
    follow: Few = 4
    scenario_weight: Weight = 1.0
    hide_near: Share = 0.0
    exact_logic: bool = False
    own_logic: Share = 0.0

    template: bool = True
    latent: bool = True
    topic_memory: bool = True
    commonsense: bool = True
    topics: Annotated[int, Meta(ge=1, le=200)] = 9
    topic_slots: Annotated[int, Meta(ge=1, le=200)] = 30
    slot_width: Size = 48
    neighbours: Annotated[int, Meta(ge=1, le=100)] = 4
    anneal_epochs: Count = 10
    free_nats: Weight = 3.0
    spread: Weight = 0.5
    adversarial_steps: Count = 120

    epochs: Count = 30
    steps: Count = 6000
    batch: Size = 32
    rate: Share = 2e-3
    warmup: Count = 150
    decay: Literal["linear", "sqrt", "none"] = "linear"
    smoothing: Share = 0.1
    select: Literal["output", "loss"] = "output"

    pretrain_epochs: Count = 16
    pretrain_steps: Count = 600
    pretrain_batch: Size = 128
    pretrain_rate: Share = 2e-3
    word_dropout: Share = 0.1
    sharpness: Weight = 20.0

    beam: Annotated[int, Meta(ge=1, le=50)] = 5

    @property
    def noise_width(self) -> int:
        """An exported graph takes its random numbers as an input."""
        return max(self.width, self.retriever_width)


_UNLIMITED = 10**9
PRESETS: dict[str, dict[str, Any]] = {
    "small": {},
    "paper": {
        **{"width": 512, "feed_forward": 2048, "heads": 8, "dropout": 0.1, "embedding": 512},
        **{"encoder_layers": 3, "decoder_layers": 5, "memory_layers": 4, "rnn_layers": 2},
        **{"retriever_width": 256, "retriever_layers": 2, "refresh": 1000},
        **{"copy_topics": False, "follow": 0, "scenario_weight": 0},
        **{
            "epochs": _UNLIMITED,
            "steps": 100_000,
            "batch": 24,
            "rate": 0.0014,
            "warmup": 1000,
            "decay": "sqrt",
        },
        **{"pretrain_epochs": _UNLIMITED, "pretrain_steps": 20_000, "pretrain_batch": 256},
        **{"pretrain_rate": 1e-4, "sharpness": 256},
    },
}
_GPT = {"rate": 2e-4, "warmup": 20, "decay": "linear", "smoothing": 0, "select": "loss"}
_GPT_PRESETS = {
    "small": _GPT | {"epochs": 2, "steps": 400, "batch": 8, "pretrain_batch": 32},
    "paper": _GPT | {"pretrained": "openai-community/gpt2-large", "rate": 5e-5, "steps": 15_000},
}
_CAO = {"select": "loss", "smoothing": 0, "batch": 32, "refresh": _UNLIMITED, "pretrain_rate": 0.03}
_CAO_PRESETS = {
    "small": _CAO
    | {"width": 128, "dropout": 0.25, "epochs": 14, "rate": 4e-3, "anneal_epochs": 6, "pretrain_steps": 150},
    "paper": _CAO
    | {
        "width": 256,
        "slot_width": 256,
        "neighbours": 16,
        "free_nats": 0,
        "spread": 1,
        "epochs": 50,
        "rate": 5e-4,
    }
    | {"decay": "none", "pretrain_steps": 2000, "adversarial_steps": 2000},
}
_READER = {
    **{"pretrained": "", "embedding": 384, "encoder_layers": 6, "dropout": 0.1, "rate": 1e-3, "warmup": 200},
    **{"epochs": 10, "steps": 6000},
}
_TUNING_A_READER = {"epochs": 4, "steps": 2000}
_SIZES = (
    *(
        "width",
        "feed_forward",
        "heads",
        "embedding",
        "retriever_width",
        "slot_width",
        "topics",
        "topic_slots",
    ),
    *(name for name in Settings.__struct_fields__ if name.endswith("_layers")),
    *(
        "number_kinds",
        "exact_logic",
        "copy_topics",
        "follow",
        "template",
        "latent",
        "topic_memory",
        "commonsense",
    ),
)


def settings_for(
    method: str,
    preset: str,
    changes: Mapping[str, Any],
    max_steps: int | None = None,
    init: Settings | None = None,
) -> Settings:
    """Changes may be text, as they are typed. `init` are those of the model that training starts from."""
    if unknown := sorted(set(changes) - set(Settings.__struct_fields__)):
        raise MathtaleError(
            f"There is no setting {quote(unknown[0])}. They are {', '.join(Settings.__struct_fields__)}."
        )
    own: dict[str, Any] = {}
    if method in ("gpt", "gpt-ft", "mcpcc"):
        own = _GPT_PRESETS[preset]
    elif method in (*TOPIC_VAES, *EQUATION_ONLY):
        own = _CAO_PRESETS[preset] | {"topic_words": 5 * (method not in EQUATION_ONLY)}
    elif method == "reader":
        own = _READER
    elif method not in ("dmr", "smr") and preset == "small":
        own = {"epochs": 60, "steps": 12_000}  # with no memory, a step costs less than half as much
    if init:
        own = (
            own
            | {name: getattr(init, name) for name in _SIZES}
            | (_TUNING_A_READER if method == "reader" else {})
        )
        own["rate"] = (PRESETS[preset] | own).get("rate", Settings().rate) / 2
    try:
        settings = msgspec.convert({**PRESETS[preset], **own, **changes}, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise MathtaleError(f"A setting is wrong: {str(error).replace('$.', '')}.") from None
    if settings.width % (2 * settings.heads) or settings.retriever_width % (2 * settings.heads):
        raise MathtaleError("width and retriever_width must be multiples of twice the number of heads.")
    if method in EQUATION_ONLY and settings.topic_words:
        raise MathtaleError(f"{method} sees the equation alone, so topic_words must be 0. See topic-vae-kw.")
    if max_steps is None:
        return settings
    if max_steps < 1:
        raise MathtaleError("--max-steps must be 1 or more.")
    capped = ("steps", "pretrain_steps", "adversarial_steps")
    return msgspec.structs.replace(
        settings, **{name: min(getattr(settings, name), max_steps) for name in capped}
    )
