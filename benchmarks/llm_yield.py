"""How many of a language model's texts are read back, on the English one- and two-step requests.

python benchmarks/llm_yield.py URL MODEL [--count N]
"""

import argparse
from collections import Counter

from sets import requests

from mathtale.generator import Job, Settings
from mathtale.learned.endpoint import Address
from mathtale.learned.free import NonePassedError
from mathtale.learned.llm import READING


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--count", type=int, default=27, help="requests, spread evenly")
    args = parser.parse_args()
    settings = Settings.checked(n=1, seed=1, model="llm", memory=None, llm=Address(args.url, args.model))
    endpoint, tally = settings.learned.endpoint, Counter()
    reply, prompts = endpoint.reply, []

    def counted(instructions: str, message: str) -> str | None:
        tally["texts that passed the rules" if instructions == READING else "texts"] += 1
        prompts.append(message)
        print(f"    {(said := reply(instructions, message))!r}", flush=True)
        return said

    endpoint.reply = counted
    rows = [row for row in requests() if row["kind"] in ("one_step", "two_step")]
    for row in (rows[i * len(rows) // args.count] for i in range(args.count)):
        tally["requests"] += 1
        try:
            (problem,) = Job(row["equation"], row["topic"], "en", None, settings).problems()
            tally.update({"read back": 1, "of those, the draft unchanged": problem.text in prompts[-2]})
            print(row["equation"], problem.text)
        except NonePassedError:
            print(row["equation"], "none")
        print(dict(tally), flush=True)


if __name__ == "__main__":
    main()
