"""`--model llm`, against a scripted server on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import mathtale
from mathtale.learned import endpoint
from mathtale.learned.llm import READING, TRIES

KEY = "sk-not-a-real-key-123"
GOOD = "A baker fills 3 trays with 8 rolls each, then bakes 5 more rolls. How many rolls does she bake?"
READ = "x = 5 + 3*8"


def completion(text, reason="stop"):
    return 200, {
        "choices": [{"index": 0, "finish_reason": reason, "message": {"role": "assistant", "content": text}}]
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body))
        reply = self.server.script.pop(0) if len(self.server.script) > 1 else self.server.script[0]
        if reply == "stall":
            time.sleep(0.6)
            return
        status, content = completion(reply) if isinstance(reply, str) else reply
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(content, bytes) else "application/json")
        self.send_header("Retry-After", "0.01")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *words):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name, value in {endpoint.KEY: KEY, endpoint.URL: server.url, endpoint.MODEL: "m"}.items():
            monkeypatch.setenv(name, value)
        yield server
        server.shutdown()


@pytest.fixture
def ask(server, run):
    def ask(*script, more=()):
        server.script = list(script)
        words = ["3*8+5", "--topic", "bakery", "--model", "llm", "--seed", 1, "--format", "jsonl", *more]
        result = run("generate", *words)
        assert KEY not in result.out + result.err
        return result

    return ask


def test_the_writer_gets_the_draft_and_the_reader_only_the_text(ask, server):
    (record,) = ask(f"Here is the problem:\n\n**{GOOD}**", f"```\n{READ} = 29\n```").records
    assert (record["text"], record["model"], record["assurance"]) == (GOOD, "llm", "read-back")
    assert record["solution"] == {"x": "29"}
    (path, key, first), (_, _, second) = server.seen
    assert (path, key, first["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "m")
    prompt = first["messages"][1]["content"]
    assert mathtale.generate("3*8+5", topic="bakery", seed=1)[0].text in prompt
    assert "Scenario: " in prompt and "equal-groups" in prompt
    assert [message["content"] for message in second["messages"]] == [READING, GOOD]


@pytest.mark.parametrize(
    "failure",
    [
        [(429, {"error": {"message": "slow down"}}), (503, b"busy")],
        [""],
        [completion(None)],
        [(200, {"choices": []})],
        [completion(GOOD[:-1] + " in all?", "length")],
        [completion(GOOD[:-1] + " in all?", "content_filter")],
        [GOOD + " The answer is 29."],
        [GOOD.replace("5 more", "6 more")],
        [GOOD.replace("bakes 5 more", "sells 5"), "x = 3*8 - 5"],
        [GOOD.replace("rolls", "buns"), "x = 29"],
        [GOOD.replace("rolls", "buns"), "__import__('os')"],
    ],
)
def test_after_a_bad_reply_it_tries_again(failure, ask, server):
    assert [record["text"] for record in ask(*failure, GOOD, READ).records] == [GOOD]
    assert len(server.seen) == len(failure) + 2


def test_a_time_out_is_tried_again(ask, monkeypatch):
    monkeypatch.setenv(endpoint.TIMEOUT, "0.5")
    assert [record["text"] for record in ask("stall", GOOD, READ).records] == [GOOD]


def test_if_nothing_passes_it_says_so_and_no_other_writer_steps_in(ask, server):
    result = ask("I like trains.")
    assert (result.status, result.out, len(server.seen)) == (
        1,
        "",
        TRIES,
    ) and "None of the texts" in result.err
    with pytest.warns(UserWarning, match="None of the texts"):
        assert mathtale.generate("3*8+5", model="llm") == []
    (record,) = ask("I like trains.", more=["--unchecked"]).records
    assert (record["text"], record["assurance"]) == ("I like trains.", "unchecked")


@pytest.mark.parametrize(
    ("reply", "calls", "cause"),
    [
        ((401, {"error": {"message": f"Bad key {KEY}"}}), 1, "Check OPENAI_API_KEY"),
        ((404, {"error": {"message": f"No model m for {KEY}"}}), 1, "No model m"),
        ((500, b"oops"), 5, "status 500"),
        ((200, b"<html>Hello</html>"), 1, "no chat completion"),
        ((200, {"hello": 1}), 1, "no chat completion"),
    ],
)
def test_a_failing_endpoint_is_one_line(reply, calls, cause, ask, server):
    result = ask(reply)
    assert (result.status, result.out, len(server.seen)) == (1, "", calls)
    assert cause in result.err and result.err.count("\n") == 1


def test_there_is_no_default_host(ask, server, monkeypatch, run):
    monkeypatch.delenv(endpoint.URL)
    ask(GOOD).assert_refused("--llm-url")
    ask(GOOD, more=["--llm-url", "localhost"]).assert_refused("URL must be")
    run("generate", "3+4", "--llm-url", server.url).assert_refused("--model llm")
    assert not server.seen
    assert ask(GOOD, READ, more=["--llm-url", f"{server.url}/chat/completions/"]).status == 0
