"""Build the English lexicon (word, class, plural) from WordNet 3.0 and lexicon_words.toml.

    apt-get install wordnet-base
    pip install wordfreq==3.1.1 inflect==7.6.0
    python scripts/build_lexicon.py [WORDNET_DIR]

A common noun takes the class of the nearest listed hypernym of its everyday sense. The model-written
lists in lexicon_words.toml name those hypernyms, and override WordNet word by word.
"""

import argparse
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import inflect
from wordfreq import zipf_frequency

HERE = Path(__file__).resolve().parent
OUTPUT = HERE.parent / "src/mathtale/memory/data/en"
LISTS = tomllib.loads((HERE / "lexicon_words.toml").read_text(encoding="utf-8"))
MASS = {"food", "drink", "material", "liquid", "fabric", "pair", "sport", "hobby", "music"}
NAMED = {"region", "game", "show", "festival", "theme", "unfit"}
WILDLIFE = {"animal", "bird", "fish", "bug", "flower", "plant"}
INFLECT = inflect.engine()


class Sense(NamedTuple):
    words: list[str]
    parents: list[str]
    usages: list[str]
    gloss: str


def items(text: str) -> list[str]:
    """Split a list on white space; an underscore is a space inside an item."""
    return [item.replace("_", " ") for item in text.split()]


def rows(path: Path) -> Iterator[str]:
    return (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.senses: dict[str, Sense] = {}
        for line in rows(folder / "data.noun"):
            head, _, gloss = line.partition(" | ")
            fields = head.split()
            words = items(" ".join(fields[4 : 4 + 2 * int(fields[3], 16) : 2]))
            parents, usages = re.findall(r" @i? (\d{8})", head), re.findall(r" ;u (\d{8})", head)
            self.senses[fields[0]] = Sense(words, parents, usages, gloss)
        self.index = {
            f[0].replace("_", " "): f[-int(f[2]) :] for f in map(str.split, rows(folder / "index.noun"))
        }
        self.modifiers = {
            line.split()[0] for part in ("adj", "adv") for line in rows(folder / f"index.{part}")
        }
        self.verbs = {line.split()[0] for line in rows(folder / "index.verb")}
        self.inflected = {
            line.split()[0] for part in ("noun", "verb") for line in rows(folder / f"{part}.exc")
        }
        self.uses: Counter[tuple[str, bool]] = Counter()  # by word, and by whether it is used as a noun
        for key, _, count in map(str.split, rows(folder / "cntlist.rev")):
            self.uses[key.partition("%")[0], "%1" in key] += int(count)
        self.roots: dict[str, str] = {}
        for kind, text in LISTS["hypernyms"].items():
            for item in items(text):
                word, _, number = item.partition("#")
                self.roots[self.index[word][int(number or 1) - 1]] = kind

    def classify(self, offset: str) -> str:
        """Give the class of the nearest listed hypernym; any unfit one makes the sense unfit."""
        level, found = [offset], []
        while level:
            found += [self.roots[key] for key in level if key in self.roots]
            level = [parent for key in level for parent in self.senses[key].parents]
        sense = self.senses[offset]
        if "unfit" in found or any(self.roots.get(key) == "unfit" for key in sense.usages):
            return "unfit"
        kind = found[0] if found else "skip"
        if kind in WILDLIFE and re.search(r"\b(extinct|fossil)\b", sense.gloss.split(";")[0][:40]):
            return "skip" if kind in {"flower", "plant"} else "creature"
        if kind not in WILDLIFE and re.search(LISTS["patterns"]["doubtful_gloss"], sense.gloss.split('"')[0]):
            return "skip"
        return "skip" if sense.usages and kind == "person" else kind

    def is_plain_noun(self, word: str) -> bool:
        """Leave out inflected forms, abbreviations and words that are mostly verbs or adjectives."""
        if not re.fullmatch(r"[a-z]{3,}([ -][a-z]{3,})?", word) or not re.search("[aeiouy]", word):
            return False
        if word in self.inflected and not word.endswith("ing"):
            return False
        if re.search(r"(?<![su])(?<!ic)(?<!i)s$", word) or (word.endswith("s") and word[:-1] in self.index):
            return word.endswith("ics")
        return self.uses[word, True] >= self.uses[word, False] + (word in self.modifiers)


def regular_plural(word: str) -> str:
    if re.search("(s|x|z|ch|sh)$", word):
        return word + "es"
    return word[:-1] + "ies" if re.search("[^aeiou]y$", word) else word + "s"


def plural(word: str, kind: str, mass: bool) -> str:
    """Give the plural column: empty when regular, "-" for a mass noun or a name."""
    if mass or kind in MASS | NAMED:
        return "-"
    last = re.split("[ -]", word)[-1]
    if word in LISTS["plurals"]:
        form = LISTS["plurals"][word]
    elif last in LISTS["plurals"]:
        form = word.removesuffix(last) + LISTS["plurals"][last]
    elif word.islower() and re.search("(f|fe|man|fish|sis|child|foot|tooth|mouse|louse|goose)$| of ", word):
        form = INFLECT.plural_noun(word)
    else:
        return ""
    return "" if form == regular_plural(word) else form


def from_wordnet(net: WordNet) -> Iterator[tuple[str, str, bool]]:
    """Yield each common noun, its class and whether it is a mass noun."""
    for word, offsets in net.index.items():
        common = [key for key in offsets if word in net.senses[key].words]
        if not common or not net.is_plain_noun(word):
            continue
        kinds = [net.classify(key) for key in common]
        kind, frequency = kinds[0], zipf_frequency(word, "en")
        if not net.uses[word, True] and "unfit" not in kinds[:1]:
            # Without corpus counts the senses are in no order: a living thing is the likeliest meant.
            kind = next((k for k in kinds if k in WILDLIFE - {"plant"}), kind) if kind == "person" else kind
        if kind == "plant" and len(kinds) > 1:
            kind = next((k for k in kinds if k in {"fruit", "vegetable"}), kind)
        if kind == "material" and "plant" in kinds:
            kind = "plant"
        if kind == "food":
            kind = next((k for k in kinds if k in {"fish", "bird", "animal"}), kind)
        parts = re.split("[ -]", word)
        if kind == "skip" or min(zipf_frequency(part, "en") for part in parts) < (
            1.5 if len(parts) == 1 else 3.2
        ):
            continue
        if kind != "unfit" and (
            common[0] != offsets[0]
            or (
                frequency > 3.3
                and not net.uses[word, True]
                and any(word.title() in net.senses[key].words for key in offsets)
            )
        ):
            continue  # mostly a proper name
        if len(parts) > 1 and (kind in {"idea", "mass", "unfit"} or len(net.senses[common[0]].words) > 2):
            continue
        if kind in {"idea", "mass"}:
            # A noun whose plural is seldom written is a mass noun.
            rare = (
                zipf_frequency(plural(word, "subject", False) or regular_plural(word), "en") < frequency - 0.9
            )
            yield word, "subject", kind == "mass" or rare or word.endswith("ics")
        elif (
            len(parts) == 1
            and kind not in MASS | NAMED | WILDLIFE
            and frequency > 2.3
            and zipf_frequency(plural(word, kind, False) or regular_plural(word), "en") < frequency - 1.6
        ):
            if kind != "person":
                yield word, "subject", True
        else:
            yield word, kind, False


def build(net: WordNet) -> list[tuple[str, str, str]]:
    names = tomllib.loads((OUTPUT / "names.toml").read_text(encoding="utf-8"))["names"]
    given = {name.lower() for group in names.values() for name in group}
    listed: dict[str, tuple[str, str, str]] = {}
    for kind, text in LISTS["words"].items():
        for item in items(text):
            word = item.removesuffix("*")
            if word.lower() in listed:
                raise SystemExit(f"{word} is listed twice")
            listed[word.lower()] = (word, kind, plural(word, kind, item.endswith("*")))
    unfit = {word for word, row in listed.items() if row[1] == "unfit"}
    entries = {
        word: (word, kind, plural(word, kind, mass))
        for word, kind, mass in from_wordnet(net)
        if word not in given and unfit.isdisjoint(re.split("[ -]", word))
    }
    return [row for _, row in sorted((entries | listed).items()) if row[1] != "skip"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the English lexicon.")
    parser.add_argument("wordnet", nargs="?", type=Path, default=Path("/usr/share/wordnet"))
    entries = build(WordNet(parser.parse_args().wordnet))
    (OUTPUT / "lexicon.tsv").write_text("".join("\t".join(row) + "\n" for row in entries), encoding="utf-8")
    print(len(entries), "words:", dict(Counter(row[1] for row in entries).most_common()))


if __name__ == "__main__":
    main()
