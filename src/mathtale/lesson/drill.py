"""A request that names skills or a grade in place of an equation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from mathtale.curriculum.skills import Skill, find_skills, skills_of
from mathtale.errors import MathtaleError
from mathtale.generator import Settings, as_problem, language, topic_words
from mathtale.language.grammar import language_of
from mathtale.lesson.page import Page
from mathtale.options import Words, limited, words
from mathtale.problem import Problem

MAX_SKILLS, _MAX_LENGTH = 100, 80


def skill_names(skill: Words) -> list[str]:
    return limited(words(skill, "skill", MAX_SKILLS, _MAX_LENGTH), "skill", MAX_SKILLS, _MAX_LENGTH)


def chosen_skills(names: Sequence[str], grade: str | None, lang: str) -> list[Skill]:
    if not (names or grade):
        raise MathtaleError("Name a skill or a grade. `mathtale skills` lists them.")
    return find_skills(names, grade) if names else skills_of(grade or "", lang)


class Drill:
    def __init__(self, skill: Words, topic: Words, lang: str | None, ask: Words, settings: Settings) -> None:
        if ask:
            raise MathtaleError("A skill's problems ask for all their unknowns. Leave out --ask.")
        self.settings, self.topics, names = settings, topic_words(topic), skill_names(skill)
        typed = " ".join([*names, *self.topics, *settings.options.names])
        self.lang = language(lang, settings) or language_of(typed)
        self.skills = chosen_skills(names, settings.options.grade, self.lang)
        self.page = Page(settings, self.lang, self.topics)

    @property
    def reading(self) -> str:
        return ", ".join(skill.id for skill in self.skills)

    def problems(self, id: str | int | None = None) -> Iterator[Problem]:
        for index in range(self.settings.n):
            rng = Random(repr((self.settings.seed, index, [s.id for s in self.skills], self.topics)).encode())
            try:
                entry = self.page.add(self.page.for_skills(self.skills, rng))
            except MathtaleError:
                if index:
                    return
                raise
            problem = as_problem(entry.draft, index, entry.topics, entry.retrieval, self.settings)
            yield replace(problem, id=id, skill=entry.form.skill.id if entry.form else None)
