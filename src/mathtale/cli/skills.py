"""`mathtale skills`."""

import argparse
import json
from itertools import groupby

from mathtale.curriculum.skills import all_skills, read_grade
from mathtale.generator import MODEL, Settings, language

SUMMARY = "list the skills that --skill takes"
EPILOG = """\
examples:
  mathtale skills --grade 3
  mathtale skills --lang zh
"""
_HEADINGS = {"en": {"K": "Kindergarten", "9": "Grade 9, Algebra I", "": "Grade {}"}, "zh": {"": "{}年级"}}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--grade", help="only this grade's: K to 9")
    parser.add_argument(
        "--lang", help="en for the Common Core's, or zh for the Chinese types (default: both)"
    )
    parser.add_argument(
        "--format", type=str.lower, choices=("text", "jsonl"), help="jsonl prints one skill a line"
    )


def run(args: argparse.Namespace) -> int:
    grade = None if args.grade is None else read_grade(args.grade)
    lang = language(args.lang, Settings.checked(n=1, seed=0, model=MODEL, memory=None))
    skills = [skill for skill in all_skills() if grade in (None, skill.grade) and lang in (None, skill.lang)]
    if args.format == "jsonl":
        for skill in skills:
            print(json.dumps(skill.to_dict(), ensure_ascii=False))
        return 0
    for (code, name), group in groupby(skills, lambda skill: (skill.lang, skill.grade)):
        print(_HEADINGS[code].get(name, _HEADINGS[code][""]).format(name))
        for skill in group:
            width = 16 - sum(not character.isascii() for character in skill.id)
            print(f"  {skill.id:{width}}{skill.title}")
    return 0
