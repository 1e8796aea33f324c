"""A wording: sentences with slots. See docs/situations.md for the notation."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from mathtale.language.grammar import Grammar
from mathtale.language.numbers import Numeral

Path: TypeAlias = tuple[str, ...]  # a variable, then links: ("K", "period")


class Slot(NamedTuple):
    """`{K.period.one}`, `{each.short}`, `{then}`, `{n:is/are}` or `{Go:n}`."""

    path: Path
    form: str = ""
    agrees: str = ""  # the role whose number the verb agrees with


Sentence: TypeAlias = tuple[str | Slot, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Wording:
    key: str  # what its witness is filed under
    parts: tuple[Sentence | str, ...]  # sentences, and the names of roles that tell themselves there
    question: Sentence
    said: tuple[str, ...]  # roles whose number it says
    delegated: tuple[str, ...]
    needs: tuple[Path, ...]
    notations: tuple[tuple[str, Callable[[Numeral], bool]], ...]  # roles that must be a percent, say
    witnessed: bool


def compile_wording(
    text: str, owner: str, roles: Collection[str], grammar: Grammar, witnessed: bool
) -> Wording:
    """Raises ValueError, with the cause, for a wording that cannot be used."""
    parts: list[Sentence | str] = []
    slots: list[Slot] = []
    needs: list[Path] = []
    question: Sentence = ()
    for piece in re.findall(r"<\w+>|(?:\{[^{}]*\}|[^<.?。？\s]|\s(?!<)|\.(?=\d))+[.?。？]?", text):
        piece = piece.strip()
        if piece.startswith("<"):
            if piece[1:-1] not in roles:
                raise ValueError(f"{piece} is not a role")
            parts.append(piece[1:-1])
            continue
        needs += [tuple(guard.split(".")) for guard in re.findall(r"\{([\w.]+)\?\}", piece)]
        pieces = re.split(r"\{([^{}]*)\}", re.sub(r"\{[\w.]+\?\}", "", piece))
        if any("{" in piece or "}" in piece for piece in pieces):
            raise ValueError("a brace is not closed")
        sentence = tuple(_slot(p, roles, grammar) if i % 2 else p for i, p in enumerate(pieces) if p or i % 2)
        slots += [slot for slot in sentence if isinstance(slot, Slot)]
        if piece.endswith(("?", "？")):
            question = sentence
        elif sentence:
            parts.append(sentence)
    numbers = [slot for slot in slots if slot.path[0] in roles and not slot.agrees]
    said = tuple(slot.path[0] for slot in numbers)
    delegated = tuple(part for part in parts if isinstance(part, str))
    if len({*said, *delegated}) < len(said) + len(delegated):
        raise ValueError("a role is told twice")
    needs += [slot.path for slot in slots if slot.path[0][0].isupper()]
    notations = tuple((s.path[0], grammar.NOTATIONS[s.form]) for s in numbers if s.form in grammar.NOTATIONS)
    return Wording(
        f"{owner}: {text}",
        tuple(parts),
        question,
        said,
        delegated,
        tuple(dict.fromkeys(needs)),
        notations,
        witnessed,
    )


def _slot(text: str, roles: Collection[str], grammar: Grammar) -> Slot:
    name, colon, choice = text.partition(":")
    head, *rest = name.split(".")
    if colon and head in roles and choice.count("/") == 1:
        return Slot((head,), choice, head)
    if head[:1].isupper() and (not colon or choice in roles):
        has_form = rest and (rest[-1] in grammar.WORD_FORMS or rest[-1] in grammar.STORY_FORMS)
        form = rest.pop() if has_form else ""
        return Slot((head, *rest), form, choice)
    form = ".".join(rest)
    if not colon and ((head in roles and form in grammar.AMOUNT_FORMS) or name in grammar.STORY_WORDS):
        return Slot((head,), form)
    raise ValueError(f"{{{text}}} is not a role, a variable or one of their forms")


def renamed(wording: Wording, variables: Mapping[str, str]) -> Wording:
    """The same words about other members of the cast."""

    def path(old: Path) -> Path:
        return (variables.get(old[0], old[0]), *old[1:])

    def sentence(old: Sentence) -> Sentence:
        return tuple(part if isinstance(part, str) else part._replace(path=path(part.path)) for part in old)

    parts = tuple(part if isinstance(part, str) else sentence(part) for part in wording.parts)
    return replace(
        wording, parts=parts, question=sentence(wording.question), needs=tuple(map(path, wording.needs))
    )


def joined_questions(wordings: Sequence[Wording], grammar: Grammar) -> Wording:
    """ "How long is it, and how wide is it?" The key holds one line for each."""
    question: list[str | Slot] = []
    for i, wording in enumerate(wordings):
        first, *rest = wording.question
        if i:
            question[-1] = str(question[-1])[:-1] + grammar.QUESTION_JOINS[i == len(wordings) - 1]
        question += [first[:1].lower() + first[1:] if isinstance(first, str) else first, *rest]
    return replace(
        wordings[0],
        key="\n".join(wording.key for wording in wordings),
        question=tuple(question),
        needs=tuple(path for wording in wordings for path in wording.needs),
        witnessed=all(wording.witnessed for wording in wordings),
    )
