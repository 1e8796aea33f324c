"""The first problem in a fresh process, beside reasoning-gym's gsm_symbolic (the `bench` extra).

python benchmarks/speed.py
"""

import os
import statistics
import subprocess
import sys
import time

RUNS = 9
PROGRAMS = {
    "mathtale": "import mathtale; print(mathtale.generate('3*8+5', topic='bakery', seed=1)[0].text)",
    "gsm_symbolic": "import reasoning_gym as r; print(r.create_dataset('gsm_symbolic', size=1, seed=1)[0])",
}


def run(program: str) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.DEVNULL, env=environment
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"This failed: {program}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    rounds = [{name: run(program) for name, program in PROGRAMS.items()} for _ in range(RUNS + 1)][1:]
    seconds = {name: statistics.median(result[name][0] for result in rounds) for name in PROGRAMS}
    for name in PROGRAMS:
        print(f"{name}: {seconds[name]:.2f} s, {max(result[name][1] for result in rounds):.0f} MB")
    print(
        f"ratio: {seconds['mathtale'] / seconds['gsm_symbolic']:.2f} (medians of {RUNS} runs, taking turns)"
    )


if __name__ == "__main__":
    main()
