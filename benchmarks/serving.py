"""The web server under load, on loopback (needs the `test` and `bench` extras).

python benchmarks/serving.py
"""

import io
import re
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx
import psutil
import pypdf

CLIENTS, SECONDS, ROUNDS = 20, 30, 8
SLOW = "+".join(f"{n}.{n}5" for n in range(1, 12))  # long enough that every scene is tried
SKILLS = ("2.OA.A.1", "3.OA.D.8", "5.NF.A.2", "7.RP.A.3", "8.EE.C.8c", "6.工程")
TOPICS = ("soccer", "bakery", "owls", "Minecraft", "space", "horses")


def post(client: httpx.Client, route: str, **body: object) -> httpx.Response:
    return client.post(f"/api/{route}", json=body).raise_for_status()


def visit(client: httpx.Client, rng: Random) -> None:
    """What a teacher does: four requests."""
    skill = rng.choice(SKILLS)
    wishes = {"topic": [rng.choice(TOPICS) if skill.isascii() else "果园"]}
    post(client, "read", equation=f"{rng.randint(2, 99)}*8+5")
    sheet = post(client, "sheet", parts=[{"skill": skill, "n": 4}], wishes=wishes).json()["sheet"]
    sheet = post(client, "redo", sheet=sheet, places=[1]).json()["sheet"]
    post(client, "export", sheet=sheet, format=rng.choice(("pdf", "docx", "html", "xml", "zip")))


def load(address: str, seed: int) -> Counter[str]:
    def client_loop(number: int) -> Counter[str]:
        tally, rng = Counter[str](), Random(f"{seed} {number}")
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            while time.perf_counter() < end:
                try:
                    visit(client, rng)
                    tally["requests"] += 4
                except httpx.HTTPError:
                    tally["errors"] += 1
        return tally

    end = time.perf_counter() + SECONDS
    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(client_loop, range(CLIENTS)), Counter())


def megabytes(pid: int) -> float:
    server = psutil.Process(pid)
    return sum(process.memory_info().rss for process in (server, *server.children(recursive=True))) / 2**20


def seconds(action: Callable[[int], object], runs: int = 9) -> float:
    times = []
    for run in range(runs):
        start = time.perf_counter()
        action(run)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def alone(client: httpx.Client) -> None:
    def pdf(seed: int) -> None:
        order = {"parts": [{"skill": "3.OA.D.8", "n": 10}], "wishes": {"topic": list(TOPICS)}, "seed": seed}
        sheet = post(client, "sheet", **order).json()["sheet"]
        assert pypdf.PdfReader(io.BytesIO(post(client, "export", sheet=sheet, format="pdf").content)).pages

    def quick(seed: int) -> None:
        post(client, "generate", equation="3*8+5", topic="bakery", seed=seed)

    print(f"10 problems and their PDF: {seconds(pdf):.2f} s")
    idle, took = seconds(quick, 21), list[float]()
    slow = threading.Thread(
        target=lambda: took.append(seconds(lambda _: post(client, "generate", equation=SLOW, n=20), 1))
    )
    slow.start()
    beside = seconds(quick, 21)
    assert slow.is_alive(), "the slow request must outlast the quick ones"
    slow.join()
    print(f"A quick request: {idle:.3f} s; beside one of {took[0]:.1f} s, {beside / idle:.2f} times that")


def main() -> None:
    with subprocess.Popen(
        [sys.executable, "-m", "mathtale", "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline())[0]
            for turn in range(ROUNDS):
                tally = load(address, turn)
                counts = f"{tally['requests']} requests, {tally['errors']} errors"
                print(
                    f"{CLIENTS} clients for {SECONDS} s: {counts}, then {megabytes(server.pid):.0f} MB in all"
                )
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                alone(client)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
