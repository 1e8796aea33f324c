"""Loading the memories: the built-in ones, and a user's folder on top of them."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from mathtale.memory.files import bad_memory, convert, read_toml
from mathtale.memory.lexicon import Lexicon, WordsFile, fold
from mathtale.memory.logic import Logic, LogicFile
from mathtale.memory.scenario import Scenario
from mathtale.memory.validation import validate

DATA = Path(__file__).parent / "data"
UNFIT = "unfit"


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
    logic: Logic = field(default_factory=Logic)
    lexicon: Lexicon = field(default_factory=Lexicon)
    scenarios: list[ScenarioFile] = field(default_factory=list)
    classes: dict[str, ScenarioFile] = field(default_factory=dict)


@cache
def built_in() -> Memory:
    """The memory that ships. The tests validate all of it, so that start-up need not."""
    return _read_built_in()


@cache
def puzzle_wordings() -> dict[str, list[str]]:
    wordings: dict[str, list[str]] = read_toml(DATA / "en" / "puzzles.toml")["wordings"]
    return wordings


def _read_built_in() -> Memory:
    memory = Memory()
    for path in sorted((DATA / "logic").rglob("*.toml"), key=Path.as_posix):
        memory.logic.add(convert(read_toml(path), LogicFile, path), path, witnessed=True)
    english = DATA / "en"
    memory.lexicon.add_table((english / "lexicon.tsv").read_text(encoding="utf-8"))
    memory.lexicon.add(convert(read_toml(english / "names.toml"), WordsFile, english / "names.toml"))
    memory.scenarios = [ScenarioFile(path, True) for path in sorted(english.glob("scenarios/*.toml"))]
    memory.classes = {path.stem: ScenarioFile(path, True) for path in sorted(english.glob("classes/*.toml"))}
    return memory


def load(folder: Path | None) -> Memory:
    """The built-in memory, with every TOML file under `folder` added and checked."""
    if folder is None:
        return built_in()
    if not folder.is_dir():
        raise bad_memory(folder, "no such memory folder.")
    found = (path for path in folder.rglob("*") if path.suffix.lower() == ".toml")
    paths = sorted((path for path in found if not path.name.startswith(".")), key=Path.as_posix)
    if not paths:
        raise bad_memory(folder, "the memory folder holds no .toml file.")
    memory = _read_built_in()
    word_files = {}
    for path in paths:
        data = read_toml(path)
        if data.keys() & {"situation", "kind", "family", "clue"}:
            memory.logic.add(convert(data, LogicFile, path), path, witnessed=False)
        elif data.keys() & {"words", "names", "cast"} and "scene" not in data:
            word_files[path] = convert(data, WordsFile, path)
        else:
            file = ScenarioFile(path, False)
            name = file.scenario.name
            if "{word" in file.text:
                memory.classes[name] = file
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
