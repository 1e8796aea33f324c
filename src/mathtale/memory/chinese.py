"""Retrieval for Chinese topics. Words have no spaces or endings, and a compound's head is its end."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from random import Random

from mathtale.language.grammar import language_of
from mathtale.language.words import Word
from mathtale.memory.entities import SOURCES, Entity
from mathtale.memory.lexicon import Lexicon, fold
from mathtale.memory.retrieval import (
    CLASS,
    EXACT,
    LAST_RESORT,
    MENTIONED,
    NAMED,
    OWN_FOLDER,
    THEME,
    Candidate,
    Retrieval,
)
from mathtale.memory.scenario import Scene
from mathtale.memory.store import UNFIT, Memory, ScenarioFile
from mathtale.memory.topics import Topic

PLAIN = "plain"  # the class of words such as 平均 and 工程, which are neither counted nor put on a sticker
_AROUND = re.compile("^(?:有关|关于|我们的|我的)|(?:的)?(?:问题|应用题|主题|相关)$")
_COUNT_OR_VERB = re.compile(
    r"^(?:[一两二三四五六七八九十几每这那\d]*[个只条本棵辆张支箱袋筐盒瓶台件块头朵]|[买卖养种摘做吃运比])(?=.)"
)
_SURNAMES = "王李张刘陈杨赵周吴徐孙朱胡郭何林罗郑梁谢宋许邓冯韩曹曾彭肖董潘袁蔡蒋杜魏吕丁卢姚沈崔"
_TITLES = {
    **dict.fromkeys(("叔叔", "伯伯", "爷爷", "大爷", "大伯", "大叔", "先生", "哥哥"), "he"),
    **dict.fromkeys(("阿姨", "奶奶", "大妈", "大婶", "女士", "姐姐"), "she"),
    **dict.fromkeys(("老师", "师傅", "医生", "教练", "校长", "同学", "经理"), "any"),
}
_TRIES = 60
_AWAY = 4.0  # for a class scenario, when a written one is named for its word


class ChineseRetrieval(Retrieval):
    @classmethod
    def of(cls, typed: Sequence[str], memory: Memory) -> Retrieval:
        topics = [_topic(source, part, memory) for source in typed for part in _parts(source, memory)]
        return cls(topics, memory)

    def anywhere(self, rng: Random, penalty: float, *, for_cues: bool) -> Candidate:
        """`for_cues` prefers a scene with what a cued situation needs, such as a cylinder."""
        cued, cast = self.cued() if for_cues else [], self.memory.logic.cast
        needs = [(*cast[path[0]], *path[1:]) for path in rng.choice(cued).needs] if cued else []
        for _ in range(_TRIES):
            file = rng.choice(self.memory.scenarios)
            candidate = Candidate(self.grammar, file, rng.choice(file.scenario.scene), penalty)
            rooted = (need for need in needs if need[0] in SOURCES)
            if all(any(e.follow(need[1:]) for e in candidate.stage.sources[need[0]]) for need in rooted):
                break
        return candidate

    def coverage(self, text: str) -> list[float]:
        text = fold(text) if self.all_topics else ""
        return [float(topic.word_class != UNFIT and topic.head in text) for topic in self.all_topics]

    def likeness(self, entity: Entity) -> float:
        if entity not in self._likeness:
            word = entity.word
            own = fold(f"{word.verb}{word.singular}")
            shares = ((t.head in own) + (t.head == fold(word.singular)) / 2 for t in self.topics)
            self._likeness[entity] = sum(shares)
        return self._likeness[entity]

    @cached_property
    def candidates(self) -> list[Candidate]:
        files = [file for file in self.memory.scenarios if any(t.head in file.text for t in self.topics)]
        written = [candidate for file in files for candidate in self._written(file)]
        named = {name for file in files for name in _names(file)}
        return written + [c for topic in self.topics for c in self._for_class(topic, topic.head in named)]

    def _written(self, file: ScenarioFile) -> Iterator[Candidate]:
        for scene in file.scenario.scene:
            nouns, text = _scene_words(scene)
            fits = {}
            for topic in self.topics:
                if topic.head in (*_names(file), *scene.types):
                    is_said = topic.head in text or topic.head in self._cues
                    fits[topic] = NAMED, 1 if is_said else 0.6
                elif topic.head in nouns:
                    fits[topic] = EXACT, 1
                elif len(topic.head) > 1 and topic.head in text:
                    fits[topic] = MENTIONED, 1
            if fits:
                penalties, covers = zip(*fits.values(), strict=True)
                penalty = min(penalties) - OWN_FOLDER * (not file.witnessed)
                yield Candidate(self.grammar, file, scene, penalty, sum(covers), is_named=NAMED in penalties)

    def _for_class(self, topic: Topic, is_named: bool) -> Iterator[Candidate]:
        own = self.memory.classes.get(topic.word_class)
        if own is None or topic.head in self._cues:
            return
        is_theme = topic.word_class == "theme"
        alike = (topic,) if is_theme else tuple(t for t in self.topics if t.word_class == topic.word_class)
        ways = [(own, alike, THEME if is_theme else CLASS)] * (
            alike[0] is topic and not (is_theme and is_named)
        )
        if own.scenario.themed and not (is_theme or is_named):
            ways.append((self.memory.classes["theme"], (topic,), LAST_RESORT))
        for file, topics, penalty in ways:
            for scene in file.scenario.scene:
                others = sum(t.head in _scene_words(scene)[1] for t in self.topics if t not in topics)
                yield Candidate(
                    self.grammar, file, scene, penalty + _AWAY * is_named, len(topics) + others, topics
                )


def _names(file: ScenarioFile) -> list[str]:
    return [fold(name) for name in (file.scenario.name, *file.scenario.topics)]


@lru_cache(maxsize=1024)
def _scene_words(scene: Scene) -> tuple[set[str], str]:
    """The scene's own nouns, and all that says what it is about."""
    parts = scene.things, scene.purchases, scene.tasks, scene.crowds, scene.shapes, scene.gauges
    nouns = [scene.actor, *scene.names, *(entry.noun for entries in parts for entry in entries)]
    nouns += [kind for entries in (scene.things, scene.crowds) for entry in entries for kind in entry.kinds]
    nouns += [text for task in scene.tasks for text in (task.job, task.verb + task.noun)]
    nouns = [fold(text.partition("/")[0]) for text in nouns if text]
    rest = [*scene.settings, *scene.openings, *scene.types, *scene.recipients]
    rest += [crowd.where for crowd in scene.crowds] + [f"{s.edge} {s.cover}" for s in scene.shapes]
    return set(nouns), fold(" ".join(nouns + rest))


def _is_known(text: str, memory: Memory) -> bool:
    marked = f'"{fold(text)}"', f'"{fold(text)}/'
    return bool(memory.lexicon.look_up(text)) or any(m in f.text for f in memory.scenarios for m in marked)


def _parts(source: str, memory: Memory) -> list[str]:
    """The topics in what was typed: "关于熊猫和竹子的问题" has two."""
    text = unicodedata.normalize("NFKC", source)
    if language_of(text) == "en":  # it may name a scenario's file
        files = (file for file in memory.scenarios if fold(file.path.stem) == fold(text))
        return [next((file.scenario.name for file in files), text)]
    parts: list[str] = []
    for piece in filter(None, (piece.strip("《》“”\"'。.") for piece in text.split())):
        if not _is_known(piece, memory):
            piece = _AROUND.sub("", _AROUND.sub("", piece)) or piece
        if not _is_known(piece, memory) and _is_known(core := _COUNT_OR_VERB.sub("", piece), memory):
            piece = core
        halves = [piece] if _is_known(piece, memory) else re.split("喜欢|[和与及的/]", piece)
        is_list = all(_is_known(half, memory) or _pronoun(half, memory.lexicon) for half in halves)
        parts += halves if is_list and all(halves) else [piece]
    return parts or [text]


def _pronoun(text: str, lexicon: Lexicon) -> str | None:
    """The pronoun, if the text is a person's name."""
    if pronoun := lexicon.pronouns.get(text):
        return pronoun
    if len(text) == 3 and text[0] in _SURNAMES and text[1:] in _TITLES:
        return _TITLES[text[1:]]
    if not 2 <= len(text) <= 3 or lexicon.look_up(text) or lexicon.look_up(text[-2:]):
        return None
    if len(text) == 2 and text[0] == text[1]:
        return "any"
    return "any" if text[0] in f"{_SURNAMES}小老" and not lexicon.look_up(text[-1]) else None


def _topic(source: str, text: str, memory: Memory) -> Topic:
    lexicon, head = memory.lexicon, fold(text)

    def topic(word_class: str, measure: str = "个", pronoun: str = "") -> Topic:
        return Topic(source, Word(text, text, measure=measure), word_class, (head,), head, pronoun)

    if pronoun := lexicon.pronouns.get(head):
        return topic("name", pronoun=pronoun)
    if known := lexicon.look_up(text):
        return topic(known[1], known[0].measure)
    spans = ((i, j) for i in range(len(text)) for j in range(i + 2, min(i + 5, len(text)) + 1))
    inner = (text[i:j] for i, j in spans if i == 0 or j == len(text) or j - i > 2)  # 物体重量 holds 体重
    if any(lexicon.class_of(part) == UNFIT for part in inner) or not re.search(r"[^\W\d_]", text):
        return topic(UNFIT)
    if language_of(text) == "en":  # a title can stand in a Chinese sentence, but a common noun cannot
        return topic(PLAIN if text.islower() else "theme")
    if not _is_known(text, memory) and (pronoun := _pronoun(text, lexicon)):
        return topic("name", pronoun=pronoun)
    ends = (lexicon.look_up(text[start:]) for start in range(1, len(text)))
    known = next((end for end in ends if end and end[1] != UNFIT), None)
    return topic(known[1], known[0].measure) if known and len(text) <= 8 else topic("theme")
