"""Making a sheet, and changing it: other problems in some places, or more versions."""

from collections.abc import Collection, Sequence
from dataclasses import replace as changed
from fractions import Fraction
from random import Random
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from mathtale.algebra.parsing import parse
from mathtale.algebra.tree import System
from mathtale.classroom.bars import bar_models
from mathtale.classroom.notation import written
from mathtale.classroom.sheet import (
    MAX_TEXT,
    MAX_TITLE,
    Answer,
    Item,
    Lang,
    Line,
    Lines,
    Origin,
    Paper,
    Question,
    Sheet,
    Step,
    Wishes,
    check_size,
    clean,
    seal,
)
from mathtale.classroom.words import WORDS
from mathtale.composer.brief import Likeness
from mathtale.curriculum.skills import Skill, find_form, find_skills
from mathtale.errors import MathtaleError
from mathtale.generator import Settings, as_problem, asked_for, language, read_equation, topic_words
from mathtale.language.grammar import language_of
from mathtale.lesson.drill import chosen_skills, skill_names
from mathtale.lesson.page import Entry, Page
from mathtale.lesson.twins import Original, twin
from mathtale.version import __version__


class Part(Struct, kw_only=True, forbid_unknown_fields=True):
    """Some problems for an equation, or for skills. With neither, they mix the grade's skills."""

    equation: Line | None = None
    skill: Lines | Line = []
    n: int = 1
    topic: Lines = []
    ask: Lines = []


class Order(Struct, kw_only=True, forbid_unknown_fields=True):
    parts: Annotated[list[Part], Meta(min_length=1)]
    wishes: Wishes = field(default_factory=Wishes)
    versions: int = 1
    title: str | None = None
    lang: Line | None = None
    paper: Paper | None = None
    seed: int | None = None


def make(order: Order, settings: Settings) -> Sheet:
    check_size(sum(part.n for part in order.parts) * all(part.n > 0 for part in order.parts), order.versions)
    title = checked_title(order.title)
    options, topics = order.wishes.options, topic_words(order.wishes.topic)
    typed = [*topics, *options.names, *(w for p in order.parts for w in (*p.topic, *skill_names(p.skill)))]
    lang: Lang = "zh" if (language(order.lang, settings) or language_of(" ".join(typed))) == "zh" else "en"
    page = Page(changed(settings, options=options), lang, topics)
    sources = [_source(part, options.grade, lang) for part in order.parts]
    questions: list[Question] = []
    for part, source in zip(order.parts, sources, strict=True):
        for _ in range(part.n):
            rng = Random(repr((settings.seed, len(questions), topics)).encode())
            own = topic_words(part.topic)
            if isinstance(source, System):
                entry = page.for_equation(source, asked_for(part.ask, source), own, rng)
            else:
                entry = page.for_skills(source, rng, own)
            skill = entry.form.skill.id if entry.form else None
            item = _item(page.add(entry), page)
            questions.append(Question(versions=[item], skill=skill, equation=part.equation, topic=own))
    skills = [skill for source in sources if not isinstance(source, System) for skill in source]
    is_one_skill = len(sources) == len(skills) == 1 and skills[0].lang == lang
    sheet = Sheet(
        version=__version__,
        title=title or (skills[0].title if is_one_skill else WORDS[lang]["title"]),
        lang=lang,
        paper=order.paper or ("a4" if lang == "zh" or options.currency in ("EUR", "GBP") else "letter"),
        seed=settings.seed,
        wishes=Wishes.of(topics, options),
        questions=questions,
    )
    return with_versions(sheet, order.versions, settings)


def checked_title(title: str | None) -> str:
    if len(title or "") > MAX_TITLE:
        raise MathtaleError(f"The title is too long: the limit is {MAX_TITLE} characters.", "limit")
    return clean(title or "")


def _source(part: Part, grade: str | None, lang: str) -> System | list[Skill]:
    if part.equation is None:
        if part.ask:
            raise MathtaleError("A skill's problems ask for all their unknowns. Leave out --ask.")
        return chosen_skills(skill_names(part.skill), grade, lang)
    if part.skill:
        raise MathtaleError("Give either an equation or a skill, not both.")
    return read_equation(part.equation)


def with_versions(sheet: Sheet, count: int, settings: Settings) -> Sheet:
    """The versions that there are stay as they are, up to `count`."""
    check_size(len(sheet.questions), count)
    questions = [replace(question, versions=question.versions[:count]) for question in sheet.questions]
    page = _page(sheet, settings, questions)
    for version in range(sheet.count, count):
        for place, question in enumerate(questions):
            rng = Random(repr((settings.seed, place, version)).encode())
            question.versions.append(_twin(question, question.versions, page, rng))
    return replace(sheet, questions=questions)


def redo(
    sheet: Sheet, places: Collection[int], version: int, equation: str | None, settings: Settings
) -> Sheet:
    """New problems in these places, with new twins. In a later version, only that twin is new."""
    if not all(0 <= place < len(sheet.questions) for place in places) or not 0 <= version < sheet.count:
        raise MathtaleError("The sheet has no such problem or version.")
    questions = list(sheet.questions)
    page = _page(sheet, settings, questions)
    for place in sorted(set(places)):
        question, rng = questions[place], Random(repr((settings.seed, place, version)).encode())
        if question.locked:
            continue
        if version and equation is None:
            versions = list(question.versions)
            versions[version] = _twin(question, versions, page, rng)
        else:
            question = question if equation is None else replace(question, skill=None, equation=equation)
            question = replace(question, versions=[_again(question, equation is not None, page, rng)])
            versions = question.versions
            while len(versions) < sheet.count:
                versions.append(_twin(question, versions, page, rng))
        questions[place] = replace(question, versions=versions)
    return replace(sheet, questions=questions)


def _page(sheet: Sheet, settings: Settings, questions: Sequence[Question]) -> Page:
    page = Page(changed(settings, options=sheet.wishes.options), sheet.lang, topic_words(sheet.wishes.topic))
    for question in questions:
        item = question.versions[0]
        turns = [*item.topic, *filter(None, (question.skill, item.origin.form))]
        page.note(item.text, item.equation, item.origin.signature, turns)
    return page


def _again(question: Question, is_new: bool, page: Page, rng: Random) -> Item:
    old, topics = question.versions[0], topic_words(question.topic)
    page.used.subtract(old.topic)  # its interest has its turn again
    if question.skill:
        return _item(page.add(page.for_skills(find_skills([question.skill], None), rng, topics)), page)
    system = read_equation(old.equation if question.equation is None else question.equation)
    ask = asked_for([] if is_new else [answer.name for answer in old.answers], system)
    return _item(page.add(page.for_equation(system, ask, topics, rng)), page)


def _twin(question: Question, others: Sequence[Item], page: Page, rng: Random) -> Item:
    first = question.versions[0]
    origin, typed = first.origin, parse(question.equation or first.equation)
    system = parse(first.equation) if typed.slots else typed
    original = Original(
        system,
        first.solution,
        asked_for([answer.name for answer in first.answers], system),
        tuple(topic_words(first.topic)),
        find_form(origin.form or ""),
        None
        if first.style == "puzzle"
        else Likeness(origin.scene or "", first.structure, tuple(origin.marks)),
        None if origin.said is None else set(map(Fraction, origin.said)),
    )
    entry = twin(original, [(item.equation, item.solution) for item in others], page, rng)
    page.note(entry.draft.text, "", (), ())
    return _item(entry, page)


def _item(entry: Entry, page: Page) -> Item:
    draft = entry.draft
    problem = as_problem(draft, 0, entry.topics, entry.retrieval, page.settings)
    if len(problem.text) > MAX_TEXT:
        raise MathtaleError(f"A problem on a sheet has at most {MAX_TEXT} characters.", "limit")
    answers = [Answer(name=a.name, exact=a.exact, unit=a.unit, text=a.text) for a in problem.answers]
    has_fractions = "/" in problem.text or any("/" in answer.text for answer in answers)
    story = draft.narrator.story if draft.narrator else None
    numerals = [*(q.numeral for q in story.root.walk()), story.revealed] if story else []
    return Item(
        text=problem.text,
        equation=problem.equation,
        solution=problem.solution,
        answers=answers,
        steps=[
            Step(
                text=s.text,
                equation=s.equation,
                written=(s.written or written(s.equation, has_fractions)).replace("-", "−"),
            )
            for s in problem.steps
        ],
        reply=problem.reply,
        bars=bar_models(draft.narrator) if draft.narrator else [],
        topic=problem.topic,
        topic_unused=problem.topic_unused,
        style=problem.style,
        structure=problem.structure,
        assurance=problem.assurance,
        seal=seal(problem.text, problem.equation, answers),
        origin=Origin(
            form=entry.form.key if entry.form else None,
            scene=draft.likeness.scene if draft.likeness else None,
            marks=list(draft.likeness.marks if draft.likeness else ()),
            signature=list(draft.signature),
            said=[str(abs(numeral.value)) for numeral in numerals if numeral] if story else None,
        ),
    )
