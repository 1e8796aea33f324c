"""Loading the memories: the built-in ones, and a user's folder on top of them."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from mathtale.language.grammar import GRAMMARS, language_of
from mathtale.memory.files import DATA, bad_memory, convert, read_toml
from mathtale.memory.lexicon import ChineseLexicon, Lexicon, WordsFile, fold
from mathtale.memory.logic import Logic, LogicFile
from mathtale.memory.phrases import Phrases, phrases_in
from mathtale.memory.scenario import Scenario
from mathtale.memory.validation import validate

UNFIT = "unfit"
_LEXICONS = {"en": Lexicon, "zh": ChineseLexicon}


@dataclass(eq=False)
class ScenarioFile:
    """A scenario that is parsed when first needed; its text can be searched before that."""

    path: Path
    witnessed: bool

    @cached_property
    def text(self) -> str:
        return fold(self.path.read_text(encoding="utf-8-sig"))

    @cached_property
    def scenario(self) -> Scenario:
        return convert(read_toml(self.path), Scenario, self.path)


@dataclass(eq=False)
class Memory:
    logic: Logic
    lexicon: Lexicon
    phrases: Phrases
    scenarios: list[ScenarioFile] = field(default_factory=list)
    classes: dict[str, ScenarioFile] = field(default_factory=dict)


@cache
def built_in(lang: str = "en") -> Memory:
    """The memory that ships. The tests validate all of it, so that start-up need not."""
    return _read_built_in(lang)


@cache
def _built_in_logic() -> dict[Path, LogicFile]:
    paths = sorted((DATA / "logic").rglob("*.toml"), key=Path.as_posix)
    return {path: convert(read_toml(path), LogicFile, path) for path in paths}


def _read_built_in(lang: str) -> Memory:
    memory, own = Memory(Logic(GRAMMARS[lang]), _LEXICONS[lang](), phrases_in(lang)), DATA / lang
    for path, file in _built_in_logic().items():
        memory.logic.add(file, path, witnessed=True)
    memory.lexicon.add_table((own / "lexicon.tsv").read_text(encoding="utf-8"))
    memory.lexicon.add(convert(read_toml(own / "names.toml"), WordsFile, own / "names.toml"))
    memory.scenarios = [ScenarioFile(path, True) for path in sorted(own.glob("scenarios/*.toml"))]
    memory.classes = {path.stem: ScenarioFile(path, True) for path in sorted(own.glob("classes/*.toml"))}
    return memory


def load(folder: Path | None, lang: str = "en") -> Memory:
    """The built-in memory, with the TOML files under `folder` that are in this language added and checked."""
    if folder is None:
        return built_in(lang)
    if not folder.is_dir():
        raise bad_memory(folder, "no such memory folder.")
    found = (path for path in folder.rglob("*") if path.suffix.lower() == ".toml")
    paths = sorted((path for path in found if not path.name.startswith(".")), key=Path.as_posix)
    if not paths:
        raise bad_memory(folder, "the memory folder holds no .toml file.")
    memory = _read_built_in(lang)
    word_files = {}
    for path in paths:
        data = read_toml(path)
        written_in = language_of(repr(data))
        if data.keys() & {"situation", "kind", "family", "clue"}:
            memory.logic.add(convert(data, LogicFile, path), path, witnessed=False)
        elif data.keys() & {"words", "names", "cast"} and "scene" not in data:
            words = convert(data, WordsFile, path)
            if (words.lang or written_in) == lang:
                word_files[path] = words
        elif ((file := ScenarioFile(path, False)).scenario.lang or written_in) == lang:
            if "{word" in file.text:
                memory.classes[file.scenario.name] = file
            else:
                memory.scenarios.insert(0, file)
    for path, words in word_files.items():
        _check_words(words, path, memory)
        memory.lexicon.add(words)
    validate(memory.logic, (entry for entry in memory.logic.entries if not entry.witnessed))
    return memory


def _check_words(file: WordsFile, path: Path, memory: Memory) -> None:
    for word, word_class in file.words.items():
        if word_class not in (*memory.classes, UNFIT):
            known = ", ".join(memory.classes)
            raise bad_memory(path, f'words "{word}": there is no class "{word_class}". Use one of: {known}')
        if not word.strip() or not word.isprintable():
            raise bad_memory(path, f"words {word!r}: not a word")
    if file.cast and len({name for names in file.cast.values() for name in names if name.strip()}) < 3:
        raise bad_memory(path, "cast: give at least three names.")
