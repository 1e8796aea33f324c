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
ACTIVITIES = {"sport", "hobby", "pastime", "playtime", "music", "chore", "errand", "schoolwork", "period"}
MASS = {"food", "drink", "sauce", "material", "metal", "liquid", "fabric", "pair"} | ACTIVITIES
NAMED = {"region", "landmark", "game", "show", "team", "festival", "lesson", "theme", "unfit"}
WILDLIFE = {"animal", "bird", "fish", "marine", "bug", "flower", "plant"}
GOODS = {"tool", "toy", "furniture", "device", "container", "stationery", "vehicle"}
MIN_ZIPF = 1.5  # about once in 30 million words
MASS_ENDING = "(ness|ity|ism|ics|ogy|phy|try|omy|ence|ance|ation|ship|hood|sis)$"
INFLECT = inflect.engine()


class Row(NamedTuple):
    word: str
    kind: str
    plural: str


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


def row(word: str, kind: str, mass: bool = False) -> Row:
    return Row(word, kind, plural(word, kind, mass))


def plural_gap(word: str) -> float:
    """Say by how many powers of ten the plural is rarer than the singular."""
    many = plural(word, "subject", False) or regular_plural(word)
    return zipf_frequency(word, "en") - zipf_frequency(many, "en")


def everyday_class(net: WordNet, word: str) -> str:
    """Give the class of the word's first sense, or "skip" if the word is mostly a proper name."""
    senses = net.index[word]
    kinds = [net.classify(key) for key in senses if word in net.senses[key].words]
    if not kinds or word not in net.senses[senses[0]].words:
        return "skip"
    better = {"plant": {"fruit", "vegetable"}, "material": {"plant"}, "food": {"fish", "bird", "animal"}}
    return next((kind for kind in kinds if kind in better.get(kinds[0], ())), kinds[0])


def single(word: str, kind: str) -> Row | None:
    """Check a word's class against how often its plural is written."""
    frequency, gap = zipf_frequency(word, "en"), plural_gap(word)
    if frequency < MIN_ZIPF:
        return None
    if kind == "idea" and word.endswith("ing") and gap > 0.6:
        return None  # mostly a verb form
    if kind in {"idea", "mass"}:
        if kind == "mass" or (re.search(MASS_ENDING, word) and gap > 0.6):
            return row(word, "subject", mass=True)
        # In between, and for rare words, the frequencies cannot tell a mass noun from a count noun.
        if gap < 1.1:
            return row(word, "subject")
        return row(word, "subject", mass=True) if gap > 1.4 and frequency > 2.6 else None
    if kind in MASS and frequency > 2 and gap < 0.5:
        return row(word, "subject")
    if kind not in MASS | NAMED and frequency > 2.3 and gap > 1.6 and plural(word, kind, False) != word:
        return None if kind == "person" else row(word, "subject", mass=True)  # a mass noun or a surname
    return row(word, kind)


def compound(word: str, kind: str, head: Row | None) -> Row | None:
    """Keep a compound of common words if its class agrees with that of its last word."""
    if head is None or min(zipf_frequency(part, "en") for part in re.split("[ -]", word)) < 3.2:
        return None
    if kind == head.kind and kind not in NAMED:
        return row(word, kind)
    if kind in {"food", "dish", "pastry"} and head.kind in {"dish", "pastry"}:
        return row(word, head.kind)
    if kind == "object" and head.kind in GOODS:
        return row(word, "object")
    return None


def from_wordnet(net: WordNet, listed: dict[str, Row]) -> dict[str, Row]:
    nouns = {word: everyday_class(net, word) for word in net.index if net.is_plain_noun(word)}
    nouns = {word: kind for word, kind in nouns.items() if kind != "skip"}
    found = {word: entry for word, kind in nouns.items() if word.isalpha() and (entry := single(word, kind))}
    known = found | listed
    for word, kind in nouns.items():
        parts = [known.get(part) for part in re.split("[ -]", word)]
        if word.isalpha() or any(part and part.kind == "unfit" for part in parts):
            continue
        if entry := compound(word, kind, parts[-1]):
            found[word] = entry
    return found


def build(net: WordNet) -> list[Row]:
    names = tomllib.loads((OUTPUT / "names.toml").read_text(encoding="utf-8"))["names"]
    given = {name.lower() for group in names.values() for name in group}
    listed: dict[str, Row] = {}
    for kind, text in LISTS["words"].items():
        for item in items(text):
            word = item.removesuffix("*")
            if word.lower() in listed:
                raise SystemExit(f"{word} is listed twice")
            listed[word.lower()] = row(word, kind, item.endswith("*"))
    taken = given | {word.replace("-", " ") for word in listed}  # look-ups ignore hyphens
    found = from_wordnet(net, listed)
    found = {word: entry for word, entry in found.items() if word.replace("-", " ") not in taken}
    return [entry for _, entry in sorted((found | listed).items()) if entry.kind != "skip"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the English lexicon.")
    parser.add_argument("wordnet", nargs="?", type=Path, default=Path("/usr/share/wordnet"))
    entries = build(WordNet(parser.parse_args().wordnet))
    (OUTPUT / "lexicon.tsv").write_text(
        "".join("\t".join(entry) + "\n" for entry in entries), encoding="utf-8"
    )
    print(len(entries), "words:", dict(Counter(entry.kind for entry in entries).most_common()))


if __name__ == "__main__":
    main()
