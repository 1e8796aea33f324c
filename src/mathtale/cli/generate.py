"""`mathtale generate`."""

import argparse
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mathtale.algebra import limits
from mathtale.cli import arguments
from mathtale.cli.output import Records, Text, notice
from mathtale.cli.requests import Request, read_requests
from mathtale.errors import MathtaleError, quote
from mathtale.generator import MAX_PROBLEMS, Job, language, topic_words
from mathtale.lesson.drill import Drill

SUMMARY = "write word problems for an equation"
EPILOG = f"""\
examples:
  mathtale generate "3*8+5" --topic bakery -n 3
  mathtale generate "x - 7 = 12" --topic sheep --topic Aaliyah
  mathtale generate "N0*N1+N2" --topic space -n 10 --seed 1
  mathtale generate "1/(1/10+1/15)" --topic 工程
  mathtale generate "3*8+5" --topic bakery --model dmr
  mathtale generate --skill 3.OA.D.8 -n 10 --names "Aaliyah, Leo"
  mathtale generate --from requests.csv --format jsonl

limits:
  An equation has at most {limits.MAX_LENGTH} characters, {limits.MAX_OPERATORS} operators, \
{limits.MAX_NESTING} levels of brackets,
  {limits.MAX_DIGITS} digits in a number, {limits.MAX_UNKNOWNS} unknowns and degree {limits.MAX_DEGREE}.

exit status:
  0 done; 1 some rows or the endpoint failed, or there were fewer than N problems; 2 bad input
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_request(parser)
    add = parser.add_argument
    add("-n", type=int, default=1, help=f"problems for each equation, up to {MAX_PROBLEMS} (default: 1)")
    add("--format", type=str.lower, choices=("text", "jsonl"), help="jsonl prints one record a line")
    add("--from", dest="file", type=Path, help="JSONL, CSV or XLSX with columns id, equation, topic, lang")
    add("--explain", action="store_true", help="show what a trained model retrieved for each problem")
    add("--learned-topic", type=int, metavar="K", help="force one of the topics that `mathtale topics` lists")


def run(args: argparse.Namespace) -> int:
    given = sum(source is not None for source in (args.equation, args.file, args.skill))
    if given > 1 or (not given and args.grade is None):
        raise MathtaleError(
            'Give either an equation, such as "3*8+5", or --skill ID, --grade N or --from FILE.'
        )
    settings = arguments.settings(args, args.n)
    lang, topics = language(args.lang, settings), topic_words(args.topic)
    output = Records() if args.format == "jsonl" else Text()
    tally = _Tally()
    for request in read_requests(args.file) if args.file else [Request(None, equation=args.equation or "")]:
        tally.requests += 1
        try:
            if request.error:
                raise request.error
            job = (
                Drill(args.skill, topics, lang, args.ask, settings)
                if args.equation is None and args.file is None
                else Job(request.equation, request.topics or topics, request.lang or lang, args.ask, settings)
            )
            written = 0
            for problem in job.problems(request.id):
                if not written:
                    output.request(request, job.reading, settings.seed, job.lang)
                output.problem(problem, job.reading)
                tally.unused.update(problem.topic_unused)
                written += 1
            tally.written += written
            tally.short += written < settings.n
        except MathtaleError as error:
            if not args.file or error.code == "endpoint":
                raise
            output.error(request, error)
            tally.failures.append(f"{request.place}: {error}")
    if not tally.requests:
        raise MathtaleError(f"{args.file}: the file holds no requests.", "bad-file")
    return tally.report(settings.n, "read back" if settings.learned and not args.unchecked else "found")


@dataclass
class _Tally:
    requests: int = 0
    written: int = 0
    short: int = 0
    failures: list[str] = field(default_factory=list)
    unused: Counter[str] = field(default_factory=Counter)

    def report(self, n: int, found: str) -> int:
        if self.unused:
            shown = [f"{quote(topic)} in {count}" for topic, count in self.unused.most_common(5)]
            more = f", and {len(self.unused) - 5} more" * (len(self.unused) > 5)
            notice(f"Topics not used: {', '.join(shown)}{more} (of {self.written} written).")
        if self.short and self.requests == 1:
            notice(f"Only {self.written} different problems were {found}, not {n}.")
        elif self.short:
            notice(f"Fewer than {n} different problems were {found} for {self.short} of the requests.")
        if self.failures:
            first = self.failures[0]
            notice(f"{len(self.failures)} of {self.requests} requests failed. The first is in {first}")
        return int(bool(self.failures or self.short))
