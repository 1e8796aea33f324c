"""A word with its forms, and the English rules that make the regular ones."""

import re
from typing import NamedTuple

from mathtale.language.units import UNITS

COLLECTIVES = {
    *("bag", "batch", "box", "collection", "crop", "fleet", "flock", "group", "load", "order", "pile"),
    *("roll", "row", "sack", "section", "set", "shipment", "stack", "stretch", "supply", "truckload"),
}


class Word(NamedTuple):
    """All that the grammar knows about a noun, a verb phrase, or a task that has both."""

    singular: str = ""
    plural: str = ""
    mass: bool = False
    unit: str = ""
    verb: str = ""
    tail: str = ""  # what follows the verb's object
    prep: str = "in"
    measure: str = ""  # the measure word of a Chinese noun


def add_s(word: str) -> str:
    """A regular plural, or a verb's third person."""
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if re.search("[^aeiou]y$", word) else word + "s"


def without_s(word: str) -> list[str]:
    """The singulars whose regular plural this could be."""
    guesses = [word[:-1], word[:-2], word[:-3] + "y"]
    return [guess for guess in guesses if guess and add_s(guess) == word]


def third_person(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    irregular = {"have": "has", "are": "is", "do": "does", "go": "goes"}
    return (irregular.get(verb) or add_s(verb)) + space + rest


_PARTICIPLES: dict[str, str] = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        """
        beat:beaten bend:bent blow:blown break:broken bring:brought build:built buy:bought catch:caught
        cut:cut dig:dug do:done draw:drawn drink:drunk drive:driven eat:eaten feed:fed find:found
        fly:flown get:gotten give:given go:gone grind:ground grow:grown hang:hung have:had hide:hidden
        hit:hit hold:held keep:kept knit:knitted lay:laid lead:led lend:lent light:lit lose:lost make:made
        mow:mowed pay:paid put:put read:read ride:ridden ring:rung rise:risen run:run see:seen sell:sold
        send:sent set:set sew:sewn shear:sheared shoot:shot sing:sung sink:sunk sleep:slept slide:slid
        sow:sown spend:spent spin:spun split:split spread:spread stick:stuck string:strung sweep:swept
        swim:swum take:taken teach:taught tell:told throw:thrown weave:woven win:won wind:wound
        write:written begin:begun bind:bound bite:bitten breed:bred cast:cast choose:chosen come:come
        deal:dealt fall:fallen fight:fought freeze:frozen hear:heard leave:left let:let meet:met say:said
        shake:shaken shed:shed shut:shut sit:sat speak:spoken stand:stood steal:stolen strike:struck
        swing:swung tear:torn wear:worn withdraw:withdrawn rebuild:rebuilt reread:reread rewrite:rewritten
        admit:admitted equip:equipped patrol:patrolled program:programmed quiz:quizzed submit:submitted
        transfer:transferred unwrap:unwrapped
        """,
    )
)


def participle(phrase: str) -> str:
    """What follows "has": "read", "planted", "put together"."""
    verb, space, rest = phrase.partition(" ")
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", verb):
        regular = f"{verb}{verb[-1]}ed"
    else:
        regular = re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"
    return _PARTICIPLES.get(verb, regular) + space + rest


def negated(phrase: str) -> str:
    return "are not" + phrase[3:] if phrase.split()[0] == "are" else "do not " + phrase


def noun(text: str, unit: str = "") -> Word:
    """From "muffin" or "loaf/loaves". With a unit, a noun that gives no plural is a mass noun."""
    singular, slash, plural = text.partition("/")
    if unit and not slash:
        return Word(singular, singular, mass=True, unit=unit)
    return Word(singular, plural or add_s(singular), unit=unit)


def verb(text: str) -> Word:
    """From "sell" or "give {} to a friend"."""
    head, _, tail = text.partition("{}")
    return Word(verb=head.strip(), tail=tail.strip())


def common(name: str) -> Word:
    """A unit, or a noun that the logic memory counts in, such as "day" or "worker"."""
    if name in UNITS:
        return Word(mass=True, unit=name)
    return noun({"person": "person/people", "percent": "percent/percent"}.get(name, name))


_AN = re.compile(
    r"(?i:(?!uni[^nm]|u[kbfrst][aeiou]|eu|ewe|once|one\b|ukr)[aeiouàáâéèêíóôú]|hour|honest|honor|heir|herb\b)"
    r"|[AEFHILMNORSX](?![a-zà-ÿ])(?![A-Z]{3})|x-|xbox|Xbox|\$?(?:8|1[18](?!\d))"
)


def fix_articles(text: str) -> str:
    """Make each "a" or "an" suit the word after it."""
    return re.sub(
        r"(?:(?<![\w'’-])a|^A)n? (?=(\S+))",
        lambda m: m[0][0] + ("n " if _AN.match(m[1]) and not re.match("U[A-Z]", m[1]) else " "),
        text,
    )


def occasions(period: Word) -> tuple[str, ...]:
    """Times at which work is done, in their order."""
    if period.singular == "day":
        return tuple(f"on {day}" for day in ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday"))
    return tuple(f"in the {nth} {period.singular}" for nth in ("first", "second", "third", "fourth", "fifth"))
