"""GIFT. A question there has one box, so a system becomes a question for each unknown."""

import re
from collections.abc import Iterator

from mathtale.classroom.quiz.moodle import category
from mathtale.classroom.quiz.questions import Variant, pools
from mathtale.classroom.sheet import Sheet


def gift(sheet: Sheet, choices: bool) -> bytes:
    blocks = []
    for pool in pools(sheet, choices):
        blocks.append(f"$CATEGORY: {category(sheet, pool)}")
        blocks += [block for variant in pool.variants for block in _questions(variant)]
    return ("\n\n".join(blocks) + "\n").encode()


def _escaped(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text)


def _questions(variant: Variant) -> Iterator[str]:
    feedback = f"####{_escaped(variant.feedback)}"
    if variant.choices:
        options = [
            f"={_escaped(choice.html)}"
            if choice.is_right
            else f"~{_escaped(choice.html)}#{_escaped(choice.feedback)}"
            for choice in variant.choices
        ]
        yield "\n".join([f"::{variant.name}::[html]{_escaped(variant.html)}{{", *options, feedback, "}"])
        return
    for part, box in enumerate(variant.boxes, 1):
        name = f"{variant.name} ({part})" if len(variant.boxes) > 1 else variant.name
        text = _escaped(variant.with_one_box(box))
        yield f"::{name}::[html]{text}{{#\n={box.number}:{box.tolerance}\n{feedback}\n}}"
