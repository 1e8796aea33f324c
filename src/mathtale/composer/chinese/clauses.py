"""Wordings to Chinese clauses. What is clear goes unsaid: a subject that stays, and a noun that stays."""

import re
from collections.abc import Iterator, Sequence

from mathtale.composer.chinese.idioms import idiomatic
from mathtale.composer.narration import Line
from mathtale.composer.story import Quantity, Story
from mathtale.language import chinese
from mathtale.language.words import Word
from mathtale.memory.entities import Entity
from mathtale.memory.retrieval import Name
from mathtale.memory.wording import Slot

_COUNTED = ("thing", "purchase", "task", "crowd")
_RUN, _RUN_TO_ANOTHER, _RUN_TO_A_QUESTION = 24, 14, 30  # characters, after which a sentence ends
_STARTS_AFRESH = ("如果", "已知", "照这样", "若", "要是", "假如", "π")
_LONG_NAME = re.compile("^([甲乙丙]).+?(基地|公司|小组|[店厂队])$")
_PLACE = re.compile("^.{4,}?(现场|队伍里|教室里|[场馆楼园厅站车船][里上中])$")
_CHANGES = {"loss": "拿走|取出", "gain": "[再又各]放"}  # verbs that wordings have of their own
_LEAD = re.compile(r"(有|\D{1,2}了)\d")


class Speaker:
    def __init__(self, story: Story, names: Sequence[Name], topics: Sequence[str]) -> None:
        """`names` go to the actors in the order they appear. With none, the one actor is "一辆汽车"."""
        self.story = story
        self.names = names
        self.topics = topics
        self.entities = story.entities
        self.is_alone = sum(entity.sort == "actor" for entity in self.entities) <= 1
        self.restart()

    def restart(self) -> None:
        self.places: dict[Entity, int] = {}  # among those of its sort
        self.named: list[Entity] = []  # in the story, in order
        self.changes: set[str] = set()  # the kinds of quantity and sorts of verb that have been told
        self.in_clause: list[Entity] = []
        self.subject: Entity | None = None
        self.is_subject_clear = False
        self.events = 0

    def clauses(self, lines: Sequence[Line], *, has_opening: bool = False) -> list[str]:
        told: list[str] = []
        run, lead, is_fresh = 0, "", False
        for line in lines:
            actors = [a for a in self._cast_in(line) if a.sort == "actor"]
            subjects = [Slot((variable,)) for variable in line.cast]
            stays = bool(actors) and actors[0] is self.subject
            is_question = str(line.sentence[-1]).endswith("？")
            goes_on = bool(told) and _goes_on(line, run, stays or not actors, is_question)
            goes_on |= has_opening and len(told) == 1 and stays and line.sentence[0] in subjects
            if goes_on:
                told[-1] = told[-1][:-1] + "，"
            is_event = line.sentence[0] == Slot(("then",))
            follows = goes_on and (is_fresh or is_event)
            self.is_subject_clear = stays and (self.is_alone if is_question else follows)
            is_fresh = bool(actors)
            is_dropped = self.is_subject_clear and line.sentence[0] in subjects
            clause = self.say(line, is_next=stays and len(told) == 1)
            if is_dropped and lead and clause.startswith(lead) and _LEAD.match(clause):
                clause = ("还" if lead == chinese.HAVE else "又") + clause
            lead = found[1] if (found := _LEAD.search(clause)) and "比" not in clause else ""
            self.subject = actors[0] if len(set(actors)) == 1 else None if actors else self.subject
            run = run * goes_on + len(clause)
            self.changes |= {
                line.of.kind.name,
                *(sort for sort, cue in _CHANGES.items() if re.search(cue, clause)),
            }
            told.append(clause if clause[-1] in "。？" else f"{clause}。")
        return told

    def say(self, line: Line, *, is_next: bool = False, in_full: bool = False) -> str:
        """`is_next`: it follows the first fact, so it needs no "后来". `in_full`: it stands by itself."""
        self.in_clause = []
        if in_full:
            self.is_subject_clear = False
        said = (p if isinstance(p, str) else self._slot(p, line, is_next, in_full) for p in line.sentence)
        return idiomatic("".join(said), line.cast.values())

    def _cast_in(self, line: Line) -> list[Entity]:
        slots = (part for part in line.sentence if isinstance(part, Slot) and len(part.path) == 1)
        return [line.cast[slot.path[0]] for slot in slots if slot.path[0] in line.cast]

    def _slot(self, slot: Slot, line: Line, is_next: bool, in_full: bool) -> str:
        head = slot.path[0]
        if head in line.roles:
            return self._number(slot.form, line.roles[head])
        if head == "then":
            self.events += not is_next
            return "" if is_next else chinese.CONNECTIVES[(self.events - 1) % len(chinese.CONNECTIVES)]
        if head == "at_first":
            return "原来" * line.of.earlier
        if head == "what_part":
            return "百分之几" if self.story.percent else "几分之几"
        entity = line.cast[head].follow(slot.path[1:])
        assert entity
        self.changes.add(entity.sort)
        if entity.sort == "actor":
            return self._actor(entity, slot.form, in_full)
        if entity.sort == "occasion":
            return chinese.occasion(entity.word, self._place(entity))
        if slot.form == "all":
            return self._base(entity, line.of)
        if slot.form == "these":
            return self._these(entity) + self._word(entity).singular
        return self._entity(entity, slot.form)

    def _base(self, entity: Entity, of: Quantity) -> str:
        """The 单位"1" of a fraction that is taken away."""
        if of.trend < 0:
            return "余下"
        if of.trend == 0 and self.is_alone and self._only_named(entity):
            return "其中"
        return ("这时全部" if of.trend else "自己全部") + self._word(entity).singular

    def _these(self, entity: Entity) -> str:
        if not self.is_alone:
            return "自己的"
        has_gained = self.changes & {"gain", "arrive"}
        if self.changes & {"loss", "lose", "leave"}:
            return "现有的" if has_gained else "剩下的"
        if has_gained:
            return "所有的"
        is_plain = entity in self.named and not any(e.family == entity.key for e in self.named)
        return "这些" if is_plain else "全部"

    def _entity(self, entity: Entity, form: str) -> str:
        word, say = entity.word, chinese.WORD_FORMS.get(form, chinese.WORD_FORMS[""])
        if form == "the":
            return ("这" if entity in self.named else "一") + word.measure + self._word(entity).singular
        if form in ("number", "count") and chinese.is_travel(word):
            return "路程"
        if form == "number" and entity.sort == "task":
            return say(word).replace("质量", "数量")  # 生产的质量 would be its quality
        if form == "how_many_units" and _is_bound(entity):
            return chinese.WORD_FORMS["how_many"](word)
        if form in chinese.ELIDING_FORMS and self._is_clear(entity):
            return say(chinese.nameless(word))
        return say(self._word(entity) if form in (*chinese.NAMING_FORMS, *chinese.ELIDING_FORMS) else word)

    def _number(self, form: str, quantity: Quantity) -> str:
        numeral, unit = quantity.numeral, quantity.unit
        assert numeral and unit
        if quantity.kind.entry.unit in ("portion", "number", "factor") and not form:
            form = "bare"
        if form == "short" and unit.sort in _COUNTED and (not self.named or _is_bound(unit)):
            form = "full"
        if form in ("full", "after") or (not form and not self._is_clear(unit)):
            return chinese.AMOUNT_FORMS[form](numeral, self._word(unit))
        return chinese.AMOUNT_FORMS[form or "short"](numeral, unit.word)

    def _is_clear(self, entity: Entity) -> bool:
        """Whether a measure word is enough: this clause has named the thing, or it is the only one so far."""
        if entity.sort not in _COUNTED:
            return entity in self.in_clause and entity.word.measure != "个"
        rivals = [other for other in self.in_clause or self.named if other.sort in _COUNTED]
        if _is_bound(entity):
            return False
        if entity.sort == "task" and (jobs := set(entity.links["job"]) & set(self.named)):
            is_implied = entity.word.measure != "个" or entity.word.singular in jobs.pop().word.singular
            return is_implied and set(rivals) <= {entity}
        return rivals[-1:] == [entity] if self.in_clause and rivals else self._only_named(entity)

    def _only_named(self, entity: Entity) -> bool:
        return {other for other in self.named if other.sort in _COUNTED} == {entity}

    def _word(self, entity: Entity) -> Word:
        others = [e.word.singular for e in self.entities if entity.key not in (e.key, e.family)]
        others = [other for other in others if other not in (entity.word.singular, entity.family)]
        shorter = (s for s in self._shorter(entity) if s and not any(s in other for other in others))
        word = entity.word._replace(singular=next(shorter, entity.word.singular))
        self.named.append(entity)
        self.in_clause.append(entity)
        return word

    def _shorter(self, entity: Entity) -> Iterator[str]:
        """Once it has been said, "熊猫玩偶" is "玩偶", and "山下的一个驿站里" is "这个驿站里"."""
        noun, is_again = entity.word.singular, entity in self.named
        if is_again and "的" in noun and not entity.family and not re.search("[《“][^》”]*的", noun):
            yield re.sub("^一", "这", noun.rpartition("的")[2])
        if is_again and entity.sort == "phrase":
            yield from _PLACE.findall(noun)
        if entity.sort in ("thing", "purchase", "shape", "job"):
            whole = entity.family or noun
            kin = [e.word.singular for e in self.named if whole in (e.key, e.family)]
            for topic in (t for t in self.topics if len(t) > 1 and any(t in said for said in kin)):
                head = re.sub(f"^“?{re.escape(topic)}”?(?:主题|图案|造型|活动)?的?", "", whole)
                if 2 <= len(head) < len(whole):
                    yield noun.replace(whole, head)

    def _place(self, entity: Entity) -> int:
        return self.places.setdefault(entity, sum(other.sort == entity.sort for other in self.places))

    def _actor(self, actor: Entity, form: str, in_full: bool) -> str:
        is_new, place = actor not in self.places, self._place(actor)
        is_again = actor in self.in_clause and (
            self.is_alone or self.in_clause.count(actor) == self._actors_in_clause()
        )
        is_clear = is_again or (self.is_subject_clear and not self._actors_in_clause())
        self.in_clause.append(actor)
        if is_clear and not form:
            return ""
        if not self.names:
            measure = actor.word.measure
            name = f"{'一' if is_new else '这'}{measure}" * bool(measure) + actor.word.singular
            name = name if is_new else re.sub("^某", "该", name)
        else:
            name, pronoun = self.names[place]
            name = name if is_new else _LONG_NAME.sub(r"\1\2", name)
            if self.is_alone and not (is_new or in_full):
                name = chinese.PRONOUNS.get(pronoun, name)
        return name + "的" * (form == "his")

    def _actors_in_clause(self) -> int:
        return sum(entity.sort == "actor" for entity in self.in_clause)


def _is_bound(entity: Entity) -> bool:
    """打936个 is not said, but 打936个字."""
    return entity.sort != "thing" and entity.word.measure == "个" and len(entity.word.singular) == 1


def _goes_on(line: Line, run: int, keeps_subject: bool, is_question: bool) -> bool:
    """Whether the clause joins the sentence so far, which has `run` characters."""
    first = line.sentence[0]
    if isinstance(first, str) and first.startswith(_STARTS_AFRESH):
        return False
    commas = sum(part.count("，") + 2 * part.count("；") for part in line.sentence if isinstance(part, str))
    if is_question:
        return not commas and run <= _RUN_TO_A_QUESTION
    return run + 10 * commas <= (_RUN if keeps_subject else _RUN_TO_ANOTHER)
