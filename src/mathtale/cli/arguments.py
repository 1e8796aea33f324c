"""The flags that say which problems are wanted. Several commands share them."""

import argparse
from pathlib import Path

from mathtale.generator import MODEL, Settings
from mathtale.learned import endpoint
from mathtale.options import Options


def add_request(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("equation", nargs="?", help='in quotes: "3*8+5", "x/4 = 9", or "N0*N1" to have the numbers chosen')
    add("--skill", action="append", metavar="ID", help="draw the equations for a skill, such as 3.OA.D.8")
    add("--grade", help="K to 9: mix the grade's skills, and keep to its reading level")
    add("--topic", action="append", metavar="WORD", help="a place, thing, interest or name; may be repeated")
    add("--seed", type=int, help="the same seed gives the same problems (default: a new one)")
    add("--ask", action="append", metavar="NAME", help="an unknown to ask for (default: all)")
    add("--lang", help="en or zh (default: Chinese if a topic is)")
    add("--spare-fact", action="store_true", help="add a number that the question does not need")
    add_class(parser)
    add_writer(parser)


def add_writer(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the writer").add_argument
    add(
        "--model",
        default=MODEL,
        help=f"{MODEL} (the default), dmr, topic-vae, llm, or a folder made by train",
    )
    add("--unchecked", action="store_true", help="take a model's text as it comes, right or wrong")
    add("--llm-url", metavar="URL", help=f"for llm: an OpenAI-compatible endpoint (default: ${endpoint.URL})")
    add("--llm-model", metavar="NAME", help=f"for llm: the model there (default: ${endpoint.MODEL})")
    add("--memory", type=Path, metavar="DIR", help="a folder of your own scenarios, words and situations")


def add_class(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the class").add_argument
    add(
        "--names", action="append", metavar="LIST", help='the people in the stories: "Aaliyah, Sam (he), Kit"'
    )
    add("--units", metavar="metric|us", help="only these units (default: both)")
    add("--currency", metavar="USD|EUR|GBP", help="the money in English stories (default: USD)")
    add("--carrying", type=str.lower, choices=("on", "off"), help="in a skill's sums (default: either)")


def options(args: argparse.Namespace) -> Options:
    return Options.checked(
        grade=args.grade,
        names=args.names,
        units=args.units,
        currency=args.currency,
        spare_fact=args.spare_fact,
        carrying=None if args.carrying is None else args.carrying == "on",
    )


def settings(args: argparse.Namespace, n: int) -> Settings:
    return Settings.checked(
        n=n,
        seed=args.seed,
        model=args.model,
        memory=args.memory,
        unchecked=args.unchecked,
        explain=getattr(args, "explain", False),
        learned_topic=getattr(args, "learned_topic", None),
        llm=endpoint.Address(args.llm_url, args.llm_model),
        options=options(args),
    )
