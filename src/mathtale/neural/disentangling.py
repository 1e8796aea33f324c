"""DMR's split of a problem into its scenario and its logic, by a dependency parse."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import msgspec

from mathtale.banks.example import Example
from mathtale.banks.tokens import is_slot
from mathtale.errors import MathtaleError

PARSERS = {"en": "en_core_web_sm", "zh": "zh_core_web_sm"}
# Subjects, objects and obliques, as the English and the Chinese parser label them.
_ARGUMENTS = {
    "nsubj",
    "nsubjpass",
    "dobj",
    "obj",
    "iobj",
    "dative",
    "attr",
    "pobj",
    "obl",
    "npadvmod",
    "nmod",
    "dep",
}
_CONTENT = ("NOUN", "PROPN", "ADJ")
_COMPARING = ("JJR", "JJS")
_ASKING = {"many", "much", "total", "times", "number", "rest", "多少", "几", "倍"}


def load_parser(lang: str) -> Any:
    import spacy

    name = PARSERS[lang]
    if not spacy.util.is_package(name):
        raise MathtaleError(
            f"DMR needs spaCy's parser model {name}. Install it with: python -m spacy download {name}",
            "missing",
        )
    return spacy.load(name, exclude=["ner", "lemmatizer"])


def disentangle(examples: Sequence[Example], lang: str) -> list[Example]:
    """The scenario is the nouns and adjectives under each verb's subject, objects and obliques.

    The rest is logic: verbs, adverbs, clause markers, comparisons, question words and the number slots.
    An example that comes with its roles keeps them.
    """
    # The parsers know numbers and not slots. In Chinese, spaces keep a number from joining its unit.
    gap, number = ("", " 7 ") if lang == "zh" else (" ", "7")
    unsplit = list(dict.fromkeys(example for example in examples if not example.roles))
    pieces = [[(number if is_slot(word) else word) + gap for word in example.words] for example in unsplit]
    parses = load_parser(lang).pipe(map("".join, pieces), batch_size=128)
    split = {}
    for example, words, parse in zip(unsplit, pieces, parses, strict=True):
        scenario = {i for word in parse if _is_scenario(word) for i in range(word.idx, word.idx + len(word))}
        starts = zip(example.words, accumulate(map(len, words), initial=0), strict=False)
        roles = "".join("s" if start in scenario and word.isalpha() else "l" for word, start in starts)
        split[example] = msgspec.structs.replace(example, roles=roles)
    return [split.get(example, example) for example in examples]


def _is_scenario(word: Any) -> bool:
    if word.pos_ not in _CONTENT or word.tag_ in _COMPARING or word.lower_ in _ASKING:
        return False
    for part in (word, *word.ancestors):
        if part.dep_.partition(":")[0] in _ARGUMENTS:
            return True
        if part.pos_ in ("VERB", "AUX"):
            break
    return False
