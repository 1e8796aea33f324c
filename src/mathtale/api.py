"""`mathtale.generate`."""

import warnings
from os import PathLike
from pathlib import Path

from mathtale.errors import MathtaleError
from mathtale.generator import MODEL, Job, Settings
from mathtale.learned.endpoint import Address
from mathtale.learned.free import NonePassedError
from mathtale.lesson.drill import Drill
from mathtale.options import Options, Words
from mathtale.problem import Problem


def generate(
    equation: str | None = None,
    *,
    topic: Words = None,
    n: int = 1,
    seed: int | None = None,
    lang: str | None = None,
    model: str | PathLike[str] = MODEL,
    ask: Words = None,
    memory: str | PathLike[str] | None = None,
    unchecked: bool = False,
    explain: bool = False,
    learned_topic: int | None = None,
    llm_url: str | None = None,
    llm_model: str | None = None,
    skill: Words = None,
    grade: str | int | None = None,
    names: Words = None,
    units: str | None = None,
    currency: str | None = None,
    spare_fact: bool = False,
    carrying: bool | None = None,
) -> list[Problem]:
    """Write `n` different word problems for an equation, or as many as there are if that is fewer.

    `topic` is a word, words separated by commas, or a list; Chinese ones select Chinese, unless `lang` says
    "en" or "zh". The same `seed` gives the same problems; without
    one, a seed is drawn and recorded in each problem. `ask` names the unknowns to ask for, and `memory` a
    folder of your own scenarios and wordings.

    `model` may be "dmr", "topic-vae", a folder made by `mathtale train`, or "llm" with `llm_url` and
    `llm_model`. Only texts that are read back as the equation are kept, unless `unchecked`; if too few are,
    there is a warning. With `explain` each problem says what the model retrieved. `learned_topic` forces one
    of a topic-vae's topics, by its number.

    With a `skill` such as "3.OA.D.8" or a `grade` in place of the equation, the equations are drawn, with or
    without `carrying`. Stories can use a class's `names`, "metric" or "us" `units`, a `currency`, and a
    `spare_fact` that the question does not need. Bad input raises MathtaleError.
    """
    if not isinstance(memory, str | PathLike | None):
        raise MathtaleError("memory must be the path of a folder.")
    settings = Settings.checked(
        n=n,
        seed=seed,
        model=model,
        memory=None if memory is None else Path(memory),
        unchecked=unchecked,
        explain=explain,
        learned_topic=learned_topic,
        llm=Address(llm_url, llm_model),
        options=Options.checked(
            grade=grade, names=names, units=units, currency=currency, spare_fact=spare_fact, carrying=carrying
        ),
    )
    if equation is None and (skill is not None or grade is not None):
        return list(Drill(skill, topic, lang, ask, settings).problems())
    if skill is not None:
        raise MathtaleError("Give either an equation or a skill, not both.")
    problems: list[Problem] = []
    try:
        problems += Job(equation, topic, lang, ask, settings).problems()
    except NonePassedError as error:
        warnings.warn(str(error), stacklevel=2)
    if settings.learned and not unchecked and 0 < len(problems) < n:
        warnings.warn(f"Only {len(problems)} texts were read back as the equation, not {n}.", stacklevel=2)
    return problems
