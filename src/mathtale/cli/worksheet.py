"""`mathtale worksheet`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mathtale.cli import arguments
from mathtale.cli.output import notice
from mathtale.cli.requests import checked_requests
from mathtale.errors import MathtaleError
from mathtale.generator import Settings, language, topic_words
from mathtale.options import Options

if TYPE_CHECKING:
    from mathtale.classroom.making import Part
    from mathtale.classroom.sheet import Sheet

SUMMARY = "make a worksheet or a quiz for Moodle or Canvas"
EPILOG = """\
formats, by the ending of -o:
  .pdf .docx .html   the problems, and then the key
  .xml .gift .zip    Moodle XML, GIFT, and QTI for Canvas
  .csv               a row for each problem
  .json              the sheet itself, which --from opens again

examples:
  mathtale worksheet --skill 3.OA.D.8 -n 8 --topic soccer,axolotls --versions 3 -o friday.pdf -o friday.json
  mathtale worksheet --from friday.json -o friday.docx
  mathtale worksheet --from equations.csv --versions 10 -o quiz.xml
  mathtale worksheet --skill 工程 -o 练习.docx
"""
_PROBLEMS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_request(parser)
    add = parser.add_argument
    add("-n", type=int, help=f"problems (default: {_PROBLEMS} for skills, 1 for each equation)")
    add("--from", dest="file", type=Path, help="a file of requests, or a saved sheet")
    add = parser.add_argument_group("the sheet").add_argument
    add("-o", "--output", action="append", required=True, type=Path, metavar="FILE", help="may be repeated")
    add("--versions", type=int, metavar="N", help="equally hard twins with other answers; in a quiz, a pool")
    add("--title")
    add("--paper", type=str.lower, choices=("letter", "a4"), help="default: letter, or a4 in Chinese")
    add("--pages", type=str.lower, choices=("all", "problems", "key"), default="all", help="what is printed")
    add("--choices", action="store_true", help="make a quiz multiple choice")


def run(args: argparse.Namespace) -> int:
    from mathtale.classroom.export import export, known_format
    from mathtale.classroom.notices import notices
    from mathtale.files import check_writable, write_whole

    formats = {path: known_format(path.suffix.removeprefix(".")) for path in args.output}
    for path in formats:
        check_writable(path)
    sheet = _reopened(args) or _made(args)
    write_whole(
        {path: export(sheet, name, pages=args.pages, choices=args.choices) for path, name in formats.items()}
    )
    for line in notices(sheet, "en"):
        notice(line)
    versions = f" in {sheet.count} versions" * (sheet.count > 1)
    count = f"{len(sheet.questions)} problem{'s' * (len(sheet.questions) > 1)}"
    print(f"{', '.join(map(str, formats))}: {count}{versions} (seed {sheet.seed}).")
    return 0


def _reopened(args: argparse.Namespace) -> "Sheet | None":
    from msgspec.structs import replace

    from mathtale.classroom.making import checked_title, with_versions
    from mathtale.classroom.sheet import load
    from mathtale.tables import decode, read_bytes

    is_json = args.file and args.file.suffix.lower() == ".json"
    if '"mathtale_sheet"' not in (text := decode(args.file, read_bytes(args.file)) if is_json else ""):
        return None
    if (
        args.equation
        or args.skill
        or args.topic
        or args.n
        or args.ask
        or args.lang
        or arguments.options(args) != Options()
    ):
        raise MathtaleError(
            "A saved sheet keeps its problems. It takes only --versions, --title and --paper."
        )
    try:
        sheet = load(text)
    except MathtaleError as error:
        raise MathtaleError(f"{args.file}: {error}", error.code) from None
    args.seed = sheet.seed if args.seed is None else args.seed
    sheet = replace(sheet, title=checked_title(args.title) or sheet.title, paper=args.paper or sheet.paper)
    return (
        sheet if args.versions is None else with_versions(sheet, args.versions, arguments.settings(args, 1))
    )


def _made(args: argparse.Namespace) -> "Sheet":
    from mathtale.classroom.making import Order, Part, make
    from mathtale.classroom.sheet import Wishes

    if sum(given is not None for given in (args.equation, args.file, args.skill)) > 1 or not (
        args.equation or args.file or args.skill or args.grade
    ):
        raise MathtaleError("Give one of: an equation, --skill ID, --grade N or --from FILE.")
    if args.file and any(path.resolve() == args.file.resolve() for path in args.output):
        raise MathtaleError(f"{args.file} is the file of requests. Choose another name for the output.")
    settings = arguments.settings(args, 1)
    count = args.n if args.n is not None else 1 if args.equation or args.file else _PROBLEMS
    lang, parts = (
        args.lang,
        [Part(equation=args.equation, skill=args.skill or [], n=count, ask=args.ask or [])],
    )
    if args.file:
        lang, parts = _requests(args, count, settings)
    wishes = Wishes.of(topic_words(args.topic), settings.options)
    versions = 1 if args.versions is None else args.versions
    order = Order(
        parts=parts, wishes=wishes, versions=versions, title=args.title, lang=lang, paper=args.paper
    )
    return make(order, settings)


def _requests(args: argparse.Namespace, count: int, settings: Settings) -> tuple[str | None, list["Part"]]:
    from mathtale.classroom.making import Part
    from mathtale.classroom.sheet import MAX_QUESTIONS

    requests = checked_requests(args.file, settings, MAX_QUESTIONS)
    langs = {request.lang or language(args.lang, settings) for request in requests} - {None}
    if len(langs) > 1:
        raise MathtaleError(f"{args.file}: a sheet is in one language, and the rows ask for two.", "language")
    parts = [Part(equation=r.equation, n=count, topic=r.topics, ask=args.ask or []) for r in requests]
    return next(iter(langs), None), parts
