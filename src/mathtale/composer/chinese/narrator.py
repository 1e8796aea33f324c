"""A Chinese story: its clauses in their frame, and a key with units and 答."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from mathtale.algebra.tree import Node, Num, Var
from mathtale.composer.chinese.clauses import Speaker
from mathtale.composer.chinese.style import wordiness
from mathtale.composer.narration import Line, Narrator, lines
from mathtale.composer.story import Cast, Quantity, Story, entity_at
from mathtale.language import chinese
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import MAX_ACTORS, Entity, Stage
from mathtale.memory.retrieval import Name, Retrieval
from mathtale.memory.wording import Sentence, Slot, Wording
from mathtale.problem import Answer, Step

_SUFFIXES = {"portion": "%", "factor": "倍", "number": ""}  # of quantities with no unit
_POWERS = {1: "", 2: "平方", 3: "立方"}
_ASKING = re.compile("百分之几|几分之几|多少钱?|几")
_NUMBER = re.compile(r"约?-?(?:\d[\d./又]*π?|π)%?")
_OWN_UNIT = re.compile("(.*)（(.*)）")
_OF_ANY_VERB = set("了给去出走掉到来")


class ChineseNarrator(Narrator):
    keeps_percents = True

    def __init__(
        self,
        story: Story,
        stage: Stage,
        retrieval: Retrieval,
        rng: Random,
        names: Sequence[Name] | None = None,
    ) -> None:
        super().__init__(story, stage, retrieval, rng)
        self.speaker = Speaker(
            story,
            self._names() if names is None else names,
            [topic.word.singular for topic in retrieval.topics],
        )
        self.question = ""

    @property
    def names(self) -> Sequence[Name]:
        return self.speaker.names

    def _names(self) -> list[Name]:
        """甲 comes before 乙, so a scene's own names keep their order."""
        stage, count = self.stage, sum(entity.sort == "actor" for entity in self.story.entities)
        typed = {topic.word.singular for topic in self.retrieval.all_topics}
        if stage.sources["actors"][0].word.singular:
            chosen = sorted(stage.names, key=lambda name: name not in typed)[:count]
            is_named = count > 1 or bool(typed.intersection(chosen))
            return [(name, "it") for name in stage.names if name in chosen and is_named]
        lexicon, names = self.retrieval.memory.lexicon, list(self.retrieval.names)
        cast = [(name, lexicon.pronouns.get(name, "any")) for name in stage.people] or lexicon.cast
        roster = [] if stage.people else self.retrieval.roster  # a pupil is no 师傅
        typed.update(name for name, _ in roster)
        others = [pair for pair in self.rng.sample(cast, min(len(cast), 8)) if pair[0] not in typed]
        return (self.rng.sample(names, len(names)) + roster + others)[:MAX_ACTORS]

    def tell(self) -> list[str]:
        told = lines(self.story)
        clauses = self.speaker.clauses(told)
        if self._is_misnamed():
            self.speaker.names = [*reversed(self.speaker.names[:2]), *self.speaker.names[2:]]
            self.speaker.restart()
            clauses = self.speaker.clauses(told)
        entities = self.story.entities
        self.story.subjects += tuple(
            e.word.verb + e.word.singular for e in entities if e.sort == "task"
        )  # 看书
        if entities and not self.story.unset and not any(entity.sort == "crowd" for entity in entities):
            clauses = self._framed(clauses, told)
        self.question = clauses[-1]
        return clauses

    def _is_misnamed(self) -> bool:
        """Whether a 快车 or a 师傅 is the slower of two."""
        actors = [entity for entity in self.speaker.places if entity.sort == "actor"]
        ranks = [chinese.pace(name) for name, _ in self.speaker.names[:2]]
        if len(actors) < 2 or len(set(ranks)) < 2:
            return False
        for kind in dict.fromkeys(q.kind for q in self.story.root.walk()):
            own = {q.args[0]: q for q in self.story.root.walk() if q.kind is kind and q.args}
            if set(actors[:2]) <= own.keys():
                first, second = own[actors[0]], own[actors[1]]
                is_time = first.unit is not None and first.unit.sort == "period"
                return ((first.value > second.value) != is_time) != (ranks[0] > ranks[1])
        return False

    def _framed(self, clauses: list[str], told: list[Line]) -> list[str]:
        """Textbooks are terse, so a setting or an opening stands only if it brings in a topic."""
        stage, text = self.stage, " ".join([*clauses, *self.story.subjects, *self.stage.types])
        actor = next((entity for entity in self.speaker.places if entity.sort == "actor"), None)
        frames = [
            *stage.settings,
            *(stage.openings if actor and not re.match("把[^，。]*分给", text) else ()),
        ]
        frame = max(frames, key=lambda frame: self.gain(frame + text) + self.rng.random() / 10, default="")
        if self.gain(frame + text) <= self.gain(text) or ("前年" in text and frame in stage.settings):
            return clauses
        if not (actor and frame in stage.openings):
            return [f"{frame}，{clauses[0]}", *clauses[1:]]
        before, _, after = frame.partition("{A}")
        opening = (before, Slot(("A",), "name"), after)
        self.speaker.restart()
        return self.speaker.clauses(
            [Line(opening, {"A": actor}, {}, self.story.root), *told], has_opening=True
        )

    def in_digits(self, text: str) -> str:
        return chinese.in_digits(text)

    def is_ambiguous(self, text: str, event: Entity) -> bool:
        """ "卖出多少" would take in "卖给饭店" too."""
        others = (e for e in self.story.entities if e.sort == event.sort == "lose" and e is not event)
        return any(set(other.word.verb) & set(event.word.verb) - _OF_ANY_VERB for other in others)

    def wordiness(self, sentences: list[str]) -> float:
        text = "".join(sentences)
        has_topic = self.gain(" ".join([text, *self.story.subjects]))
        is_adrift = self.retrieval.topics and not self.story.entities and not has_topic
        return wordiness(self.story, text) + 4 * bool(is_adrift)

    def label(self, sentence: Sentence, cast: Cast) -> str:
        return self.speaker.say(Line(sentence, cast, {}, self.story.root), in_full=True)

    def phrase(self, wording: Wording, cast: Cast) -> str:
        return self.label(next(part for part in wording.parts if not isinstance(part, str)), cast)

    def amount(self, numeral: Numeral, quantity: Quantity) -> tuple[str, str | None]:
        entry, number, unit = quantity.kind.entry, chinese.numeral(numeral), _unit(quantity)
        if numeral.notation == "fraction":
            number = str(numeral.value)  # as in the steps
        if entry.unit in _SUFFIXES:
            return number + _SUFFIXES[entry.unit], None
        if per := entity_at(entry.per, quantity.kind, quantity.args):
            each = chinese.WORD_FORMS["per"](per.word)
            return f"{each}{number}{unit}", f"{unit}/{each[1:]}"
        return number + unit, unit

    def labelled(self, answer: Answer, meaning: str) -> Answer:
        text = re.sub(r"每\D+", "", answer.text) if "每" in meaning else answer.text
        return replace(answer, text=f"{meaning}：{text}")

    def with_unit(self, node: Node, quantity: Quantity) -> str:
        shown, unit = chinese.shown(node), _unit(quantity)
        if per := entity_at(quantity.kind.entry.per, quantity.kind, quantity.args):
            unit += f"/{chinese.WORD_FORMS['per'](per.word)[1:]}"
        return (
            f"({shown})" if unit and re.search("[-+]", shown) and not isinstance(node, Var) else shown
        ) + unit

    def step(self, label: str, left: Node, right: Node | str, of: Quantity | None) -> Step:
        """A label may end with its unit, in brackets."""
        unit = _unit(of) if of else ""
        if own := _OWN_UNIT.fullmatch(label):
            label, unit = own.groups()
        step = self.phrases.step(label, left, right, unit)
        if of and isinstance(right, str) and " R " in right:
            quotient, rest = right.split(" R ")
            line = f"{chinese.written(left, quotient, unit)}……{rest}（{_unit(of.roles['total'])}）"
            return replace(step, written=line)
        if of and of.kind.entry.unit == "portion" and self.story.percent and isinstance(right, Num):
            percent = Num(right.value, "percent") if right.notation == "plain" else right
            return replace(step, written=chinese.written(left, percent, ""))
        return step

    def reply(self, answers: Sequence[Answer], questions: Sequence[Wording]) -> str:
        """The question, with each answer in the place of its 多少."""
        cast = self.story.root.cast
        asked = self.question
        if questions and all(p[0] in cast and cast[p[0]].follow(p[1:]) for q in questions for p in q.needs):
            asked = "，".join(self.label(wording.question, cast)[:-1] for wording in questions) + "？"
        clauses = asked[:-1].split("，")
        first = next((i for i, clause in enumerate(clauses) if _ASKING.search(clause)), 0)
        sentence = re.sub("^(?:那么|请问|问|则)", "", "，".join(clauses[first:]))
        numbers = [_NUMBER.findall(answer.text.rpartition("：")[2]) for answer in answers]
        if len(_ASKING.findall(sentence)) != len(answers) or not all(numbers):
            return f"答：{'，'.join(answer.text.replace('：', '是') for answer in answers)}。"
        rest = iter(numbers)
        sentence = _ASKING.sub(lambda found: next(rest)[0] + "元" * found[0].endswith("钱"), sentence)
        return "答：" + re.sub("([是有为])约", r"约\1", sentence) + "。"


def _unit(quantity: Quantity) -> str:
    entry, unit = quantity.kind.entry, quantity.unit
    if unit is None or entry.unit in _SUFFIXES:
        return ""
    return _POWERS[entry.power] + chinese.units(chinese.nameless(unit.word))
