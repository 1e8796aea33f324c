"""Checks on logic entries that their file format cannot express."""

import re
from collections.abc import Iterable

from mathtale.algebra.tree import walk
from mathtale.errors import MathtaleError
from mathtale.memory.entities import LINKS, RANGES, SOURCES
from mathtale.memory.entries import Term, pattern_roles
from mathtale.memory.families import UNKNOWNS, Clue, Family
from mathtale.memory.files import bad_memory
from mathtale.memory.logic import Kind, Logic, Situation
from mathtale.memory.wording import Path, Wording


def validate(logic: Logic, entries: Iterable[Kind | Situation | Clue]) -> None:
    for entry in entries:
        try:
            if isinstance(entry, Kind):
                _check_kind(entry, logic)
            elif isinstance(entry, Clue):
                _check_clue(entry, logic)
            else:
                _check_situation(entry, logic)
            for wordings in entry.words.values():
                for wording in wordings:
                    for path in wording.needs:
                        _check_path(path, logic)
                    if entry.grammar.CODE == "zh":
                        _check_chinese(wording)
        except ValueError as error:
            if isinstance(error, MathtaleError) and error.code == "bad-memory":
                raise
            raise bad_memory(entry.file, f'"{entry.name}": {error}') from None


def _check_chinese(wording: Wording) -> None:
    text = re.sub(r"\{[^}]*\}|<\w+>", "", wording.key.partition(": ")[2])
    if found := re.search(r"[,;?()*$]|(?<!\d)\.", text):
        raise ValueError(f'"{found[0]}" stands in "{text}": use full-width punctuation')
    asking = (part if isinstance(part, str) else f"{part.path[0]} {part.form}" for part in wording.question)
    if wording.question and not re.search("多少|几|how_many|what_part", " ".join(asking)):
        raise ValueError(f'the question of "{text}" needs 多少 or 几, where the 答 puts its number')


def _check_path(path: Path, logic: Logic, seen: tuple[str, ...] = ()) -> None:
    if path[0] not in logic.cast or path[0] in seen:
        raise ValueError(f"{path[0]} is not a variable of the cast")
    source = logic.cast[path[0]]
    if len(source) > 1:
        _check_path(source, logic, (*seen, path[0]))
    elif source[0] not in SOURCES:
        raise ValueError(f'{path[0]} is cast from "{source[0]}", which no scene has')
    for link in path[1:]:
        if link not in LINKS:
            raise ValueError(f'"{link}" in {".".join(path)} is not a link or a form')


def _check_kind(kind: Kind, logic: Logic) -> None:
    entry = kind.entry
    for variable in kind.variables:
        _check_path((variable,), logic)
    bounds = [text for text in (entry.range, entry.upto, entry.floor) if text and isinstance(text, str)]
    for text in [*bounds, *(text for text in (entry.unit, entry.per) if text[:1].isupper())]:
        path = tuple(text.split("."))
        if path[0] not in kind.variables or (text in bounds and path[-1] not in RANGES):
            raise ValueError(f'"{text}" must start with a variable in `of` and name a part of it')
        _check_path(path[:-1] if text in bounds else path, logic)
    if any(wording.said != ("n",) for use in ("fact", "close") for wording in kind.words[use]):
        raise ValueError("a fact must say its number, {n}")
    if any(w.said or not w.question for use in ("ask", "withheld") for w in kind.words[use]):
        raise ValueError("a question must end with ? and may not say its number")


def _check_situation(situation: Situation, logic: Logic) -> None:
    entry, roles = situation.entry, situation.roles
    if not entry.pattern:
        raise ValueError("a situation needs a pattern")
    if pattern_roles(situation.pattern) != set(roles):
        raise ValueError("the pattern and `roles` must name the same roles")
    named = {*entry.limits, *entry.rising, *entry.not_one, *entry.derived, *entry.changes.split()}
    if strangers := named.union(*map(pattern_roles, situation.parts)) - set(roles):
        raise ValueError(f'"{min(strangers)}" is not a role')
    for variable in entry.closed.split():
        _check_path((variable,), logic)
    for term in (situation.result, *roles.values(), *situation.parts.values()):
        _check_term(term, logic)
    for path in [*situation.needs, *(path for label in situation.steps.values() for path in label.needs)]:
        _check_path(path, logic)
    if not situation.steps.keys() <= set(walk(situation.pattern)):
        raise ValueError("each key of `steps` must be a part of the pattern")
    if any(not wording.question for wording in situation.words["ask"]):
        raise ValueError("a question must end with ?")
    if any(wording.said != ("n",) for wording in situation.words["close"]):
        raise ValueError("a closing fact must say its number, {n}")
    for wording in situation.words["tell"]:
        untold = set(roles) - {*wording.said, *wording.delegated}
        if len(untold) > (1 if wording.question else 0):
            text = wording.key.partition("]: ")[2]
            raise ValueError(f'"{text}" neither tells nor asks for "{min(untold)}"')


def _check_term(term: Term, logic: Logic) -> None:
    if term.kind not in logic.kinds:
        raise ValueError(f'there is no kind "{term.kind}"')
    if len(term.variables) != len(logic.kinds[term.kind].variables):
        raise ValueError(f"{term.kind} takes the variables ({logic.kinds[term.kind].entry.of})")
    for variable in term.variables:
        _check_path((variable,), logic)


def _check_clue(clue: Clue, logic: Logic) -> None:
    entry, names = clue.entry, {*clue.roles, *UNKNOWNS}
    if any(getattr(equation, "op", "") != "=" for equation in clue.equations):
        raise ValueError("each equation of the pattern needs an = sign")
    if set().union(*map(pattern_roles, clue.equations)) - set(UNKNOWNS) != set(clue.roles):
        raise ValueError("the pattern and `roles` must name the same roles, besides x, y and z")
    if (
        strangers := {*entry.limits, *entry.rising, *entry.not_one}.union(*map(pattern_roles, clue.parts))
        - names
    ):
        raise ValueError(f'"{min(strangers)}" is not a role')
    if bool(clue.equations) != bool(clue.text.tell):
        raise ValueError("a pattern and `tell` go together")
    for term in (*clue.roles.values(), *clue.parts.values()):
        _check_term(term, logic)
    for path in clue.needs:
        _check_path(path, logic)
    if isinstance(clue, Family):
        _check_family(clue, logic)
    elif not clue.equations:
        raise ValueError("a clue needs a pattern")


def _check_family(family: Family, logic: Logic) -> None:
    entry = family.entry
    if not family.unknowns or tuple(family.unknowns) != UNKNOWNS[: len(family.unknowns)]:
        raise ValueError("`unknowns` must be x, or x and y, or x, y and z")
    if bool(entry.pattern) == bool(entry.clues):
        raise ValueError("give either a pattern or `clues`")
    if entry.alike and len(entry.alike) != len(family.unknowns):
        raise ValueError("`alike` needs one variable for each unknown")
    for term in family.unknowns.values():
        _check_term(term, logic)
    for variable in entry.alike:
        _check_path((variable,), logic)
    worded = {"x"} if entry.alike else set(family.unknowns)
    asks_itself = len(family.unknowns) == 1 and all(wording.question for wording in family.words["tell"])
    if set(family.text.let) != worded or not (asks_itself or set(family.text.ask_one) == worded):
        raise ValueError(f"`let` and `ask_one` need the keys {', '.join(sorted(worded))}")
    if not all(
        w.question for use, wordings in family.words.items() if use.startswith("ask") for w in wordings
    ):
        raise ValueError("a question must end with ?")
