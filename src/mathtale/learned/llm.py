"""A language model as a writer. It rewrites the composer's draft, and a second call reads the text back."""

import re
from collections.abc import Sequence
from random import Random

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show_system
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import System
from mathtale.algebra.values import approximate
from mathtale.banks.masking import mask_text
from mathtale.banks.questions import asks_for_percent, questions
from mathtale.banks.spelled import in_digits
from mathtale.checker.rules import fault_in
from mathtale.checker.sameness import is_same
from mathtale.composer.brief import Brief
from mathtale.composer.draft import Draft
from mathtale.composer.writer import Writer
from mathtale.errors import MathtaleError
from mathtale.language.grammar import language_of
from mathtale.learned.endpoint import Address, Endpoint
from mathtale.learned.free import NonePassedError, check_asking, with_key
from mathtale.memory.retrieval import Retrieval
from mathtale.problem import Retrieved

TRIES = 4
_LONGEST = 1500  # characters
_LANGUAGES = {"en": "English", "zh": "Simplified Chinese"}
WRITING = (
    "You write math word problems for school. Rewrite the draft in {language}, in fresh and natural words, "
    "about the topics. Keep every number, in digits, and what it stands for. Add no other number. "
    "End with the question. Do not solve it. Reply with the problem alone."
)
READING = (
    "Translate the word problem into an equation with its own numbers. Do not calculate anything. "
    "Call the unknown x, and any others y and z. Reply with one line, such as: x = 7*4 - 9\n"
    "For several unknowns, such as: x + y = 31; x - y = 11\n"
    "For a division with a remainder, such as: 47 / 5 = x r y\n"
    "If the problem makes no sense or lacks a fact, reply: none"
)


class Llm:
    method, langs = "llm", tuple(_LANGUAGES)

    def __init__(self, address: Address, is_checked: bool, explain: bool) -> None:
        self.endpoint, self.is_checked, self.explain = Endpoint(address), is_checked, explain

    def writer(
        self, system: System, topics: Sequence[str], ask: Sequence[str], retrieval: Retrieval
    ) -> "Rewriter":
        if self.is_checked:
            check_asking(system, ask)
        return Rewriter(self, Writer(system, retrieval, ask, Brief()), topics)


class Rewriter:
    def __init__(self, llm: Llm, composer: Writer, topics: Sequence[str]) -> None:
        self.llm, self.composer, self.topics = llm, composer, topics
        self.lang = composer.retrieval.grammar.CODE
        self.given: set[str] = set()

    def draft(self, rng: Random) -> Draft:
        llm = self.llm
        for _ in range(TRIES):
            draft = self.composer.draft(rng)
            retrieved = _retrieved(draft)
            lines = [f"Equation: {show_system(draft.system)}", f"Topics: {', '.join(self.topics) or 'any'}"]
            lines += [f"{item.memory.title()}: {item.text}" for item in retrieved] + [f"Draft: {draft.text}"]
            text = _problem_in(
                llm.endpoint.reply(WRITING.format(language=_LANGUAGES[self.lang]), "\n".join(lines))
            )
            if text and text not in self.given and (not llm.is_checked or self._is_read_back(text, draft)):
                self.given.add(text)
                solutions = sorted(solve(draft.system), key=lambda solution: solution != draft.solution)[:1]
                return with_key(
                    text,
                    self.lang,
                    (draft.system, solutions),
                    self.composer.ask,
                    rng,
                    is_checked=llm.is_checked,
                    retrieved=retrieved if llm.explain else None,
                )
        raise NonePassedError.by("the language model")

    def _is_read_back(self, text: str, draft: Draft) -> bool:
        plain = in_digits(text)
        if fault_in(plain, draft.system) or language_of(text) != self.lang or not _keeps_to(plain, draft):
            return False
        read = _equation_in(self.llm.endpoint.reply(READING, text) or "")
        return read is not None and is_same(read, draft.system, asks_for_percent(text))


def _retrieved(draft: Draft) -> list[Retrieved]:
    if not draft.narrator:
        return []
    words = (entity.word.plural or entity.word.verb for entity in draft.narrator.story.entities)
    steps = "; ".join(step.text for step in draft.steps)
    return [
        Retrieved("scenario", ", ".join(dict.fromkeys(filter(None, words))), 1.0),
        Retrieved("logic", f"{draft.structure}: {steps}", 1.0),
    ]


def _problem_in(reply: str | None) -> str:
    """On one line, without a label, Markdown's stars or quotation marks around it."""
    if not reply or len(reply) > _LONGEST:
        return ""
    text = re.sub(
        r"(?i)^\W*(?:(?:here|sure)\b[^\n:]*:|(?:word )?problem:|draft:|题目：)", "", reply.replace("**", "")
    )
    return "".join(c for c in " ".join(text.split()) if c.isprintable()).strip(' "“”')


def _keeps_to(text: str, draft: Draft) -> bool:
    """It works nothing out: it has no new number, no sum and no answer after the question."""

    def values(text: str) -> set[object]:
        return {getattr(numeral.node, "value", None) for numeral in mask_text(text)[1]}

    after = text.rpartition(questions(text)[-1])[2]
    answers = set(map(approximate, draft.solution.values()))
    new = values(text) - values(in_digits(draft.text))
    return not (new - {1, 2} or new & answers or values(after) & answers or "=" in text)


def _equation_in(reply: str) -> System | None:
    """The lines that are equations. One such as x = 3*8 + 5 = 29 is cut before its value."""
    found = []
    for line in reply[-_LONGEST:].replace("`", "").replace("**", "").splitlines():
        line = re.sub(r"(?i)^\W*(?:equations?|answer|算式|方程)\s*[:：]", "", line).strip(" $")
        line = "; ".join("=".join(part.split("=")[:2]) for part in line.split(";"))
        if "=" in line and re.search(r"[-+*/×÷^]|\d[a-z]|\\", line):
            found.append(line)
    for text in ("; ".join(found), *found[:1], reply):
        try:
            system = parse(text)
            solve(system)
        except MathtaleError:
            continue
        return system
    return None
