"""BLEU-4, METEOR and ROUGE-L, from pycocoevalcap as in the papers, against one reference each."""

import shutil
from collections.abc import Sequence
from statistics import fmean

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge

Texts = Sequence[Sequence[str]]


def _paired(written: Texts, references: Texts) -> list[dict[int, list[str]]]:
    return [{i: [" ".join(text)] for i, text in enumerate(texts)} for texts in (references, written)]


def sentence_bleu(written: Texts, references: Texts) -> list[float]:
    return list(Bleu(4).compute_score(*_paired(written, references), verbose=0)[1][3])


class Overlap:
    """METEOR runs in Java, which takes some seconds to start, so one scorer serves several subsets."""

    def __init__(self) -> None:
        self.meteor = Meteor() if shutil.which("java") else None

    def scores(self, written: Texts, references: Texts) -> dict[str, float | None]:
        """Per-sentence means, and then the corpus-level scores."""
        pairs = _paired(written, references)
        corpus_bleu, bleus = Bleu(4).compute_score(*pairs, verbose=0)
        corpus_meteor, meteors = self._meteor(pairs)
        return {
            "bleu4": fmean(bleus[3]),
            "bleu2": fmean(bleus[1]),
            "meteor": fmean(meteors) if meteors else None,
            "rouge_l": float(Rouge().compute_score(*pairs)[0]),
            "corpus_bleu4": corpus_bleu[3],
            "corpus_bleu2": corpus_bleu[1],
            "corpus_meteor": corpus_meteor,
        }

    def _meteor(self, pairs: list[dict[int, list[str]]]) -> tuple[float | None, list[float]]:
        if self.meteor:
            try:
                corpus, each = self.meteor.compute_score(*pairs)
                return corpus, each
            except (OSError, ValueError):  # Java is there, and does not run
                self.meteor.lock.release()
                self.meteor = None
        return None, []
