"""The commonsense graph: links between a bank's words, from ConceptNet or from our own scenarios."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from mathtale.memory.files import DATA
from mathtale.memory.lexicon import fold
from mathtale.memory.scenario import Scene
from mathtale.memory.store import UNFIT, built_in
from mathtale.tables import bad_file

Link = tuple[str, str]

_LONGEST_NODE = 3  # words; a longer phrase is a sentence, and its words have little to do with each other
_TITLE_ROWS = 20
_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")
_RELATION = re.compile(r"(?:/r/)?[A-Za-z][\w/]*")
_NODE = re.compile(r"/c/([\w-]+)/([^/]+).*")


def read_graph(path: Path | None, lang: str, vocabulary: Container[str]) -> Counter[Link]:
    """The file is streamed, and only links between the vocabulary's words are kept."""
    lexicon = built_in(lang).lexicon
    stems = (DATA / lang / "unfit.txt").read_text(encoding="utf-8").split()
    unfit = re.compile("|".join(stems) if lang == "zh" else rf"\b(?:{'|'.join(stems)})(?:s|e?d|ing|er)?\b")

    @lru_cache(maxsize=100_000)
    def words(node: str) -> tuple[str, ...] | None:
        """None if the node is unfit for school."""
        text = fold(node.replace("_", " "))
        parts = re.findall(r"[^\W\d]+", text)
        if unfit.search(text) or any(lexicon.class_of(part) == UNFIT for part in (text, *parts)):
            return None
        parts = (
            [*"".join(parts)] if lang == "zh" else [p for p in parts if p not in ENGLISH_STOP_WORDS and p[1:]]
        )
        forms = [form for part in parts for form in dict.fromkeys((part, plural(part)))]
        return tuple(form for form in forms if form in vocabulary) if len(parts) <= _LONGEST_NODE else ()

    def plural(word: str) -> str:
        known = lexicon.look_up(word)
        return fold(known[0].plural) if known else word

    links: Counter[Link] = Counter()
    for start, end in _conceptnet(path, lang) if path else _own_links(lang):
        if (one := words(start)) and (other := words(end)):
            links.update((min(a, b), max(a, b)) for a in one for b in other if a != b)
    if not links:
        raise bad_file(
            path or Path("the scenario memory"),
            "it links no two words of the bank. Give another --graph, or --set commonsense=false.",
        )
    return links


def _conceptnet(path: Path, lang: str) -> Iterator[Link]:
    files = sorted(f for f in path.iterdir() if f.suffix.lower() in _SUFFIXES) if path.is_dir() else [path]
    for file in files:
        try:
            with (gzip.open if file.suffix.lower() == ".gz" else open)(
                file, "rt", encoding="utf-8-sig"
            ) as lines:
                yield from _assertions(file, lines, lang)
        except UnicodeDecodeError:
            raise bad_file(file, "it is not UTF-8 text.") from None
        except (OSError, EOFError, csv.Error) as error:
            raise bad_file(file, f"{getattr(error, 'strerror', None) or error}.") from None


def _assertions(file: Path, lines: Iterable[str], lang: str) -> Iterator[Link]:
    rows = ((number, _cells(line)) for number, line in enumerate(lines, 1) if line.strip(" \t\r\n,;"))
    top = list(islice(rows, _TITLE_ROWS))
    start, columns = next(
        ((i + 1, c) for i, (_, cells) in enumerate(top) if (c := _columns(cells))), (0, None)
    )
    for number, cells in chain(top[start:], rows):
        is_dump = cells[0].startswith("/a/")
        places = columns or ((2, 3) if is_dump else (1, 2))
        nodes = [cells[place] for place in places if place < len(cells) and cells[place]]
        if len(nodes) < 2 or not (columns or _RELATION.fullmatch(cells[is_dump])):
            raise bad_file(
                file, f"line {number} is not a relation, a head and a tail, nor a line of ConceptNet's dump."
            )
        named = [found[2] if (found := _NODE.fullmatch(node)) and found[1] == lang else "" for node in nodes]
        one, other = named if nodes[0].startswith("/c/") else nodes
        if one and other:
            yield one, other


def _cells(line: str) -> list[str]:
    if "\t" in line:
        return [cell.strip().strip('"') for cell in line.split("\t")]
    (cells,) = csv.reader([line], delimiter=max(",;", key=line.count))
    return [cell.strip() for cell in cells]


def _columns(cells: list[str]) -> tuple[int, int] | None:
    """Those of the head and the tail, if the cells are a header."""
    headings = [cell.lower().replace("head", "start").replace("tail", "end") for cell in cells]
    is_header = {"start", "end"} <= set(headings) and {"rel", "relation"} & set(headings)
    return (headings.index("start"), headings.index("end")) if is_header else None


def _own_links(lang: str) -> Iterator[Link]:
    for file in built_in(lang).scenarios:
        for scene in file.scenario.scene:
            for noun, related in _related(scene):
                others = (file.scenario.name, *related)
                yield from ((noun.partition("/")[0], other.partition("/")[0]) for other in others if other)


def _related(scene: Scene) -> Iterator[tuple[str, list[str]]]:
    for thing in scene.things:
        yield thing.noun, [thing.unit, *thing.get, *thing.kinds, *(c.noun for c in thing.containers)]
    for task in scene.tasks:
        yield task.noun or task.verb, [task.verb, task.unit, task.per, task.job]
    for crowd in scene.crowds:
        yield crowd.noun, [crowd.where, crowd.feature, *crowd.kinds, *(g.noun for g in crowd.groups)]
    for shape in scene.shapes:
        yield shape.noun, [shape.form, shape.unit, shape.edge, shape.cover]
