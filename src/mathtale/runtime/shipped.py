"""The models that come with mathtale."""

from pathlib import Path

FOLDER = Path(__file__).parent.with_name("models")
READER = FOLDER / "reader"
WRITERS = {
    "dmr": {"en": FOLDER / "dmr-en", "zh": FOLDER / "dmr-zh"},
    "topic-vae": {"en": FOLDER / "topic-vae"},
}
