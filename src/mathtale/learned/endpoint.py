"""An endpoint with OpenAI's Chat Completions API. There is no default host, and no message shows the key."""

import os
from math import isfinite
from typing import NamedTuple
from urllib.parse import urlsplit

from mathtale.errors import MathtaleError, quote

URL, KEY, MODEL, TIMEOUT = "OPENAI_BASE_URL", "OPENAI_API_KEY", "MATHTALE_LLM_MODEL", "MATHTALE_LLM_TIMEOUT"
_RETRIES = 4  # the client repeats a time-out, a 408, 409, 429 or 5xx, and obeys Retry-After
_SECONDS = 120


class Address(NamedTuple):
    """What was typed. The environment fills in the rest."""

    url: str | None = None
    model: str | None = None


class Endpoint:
    def __init__(self, address: Address) -> None:
        url, self.model = (
            given or os.environ.get(name, "") for given, name in zip(address, (URL, MODEL), strict=True)
        )
        if not (url and self.model):
            raise MathtaleError(
                f"--model llm needs --llm-url (or {URL}), such as http://localhost:8000/v1, "
                f"and --llm-model (or {MODEL})."
            )
        self.key = os.environ.get(KEY, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise MathtaleError(f"{KEY} holds a character that no key has.")
        url, self.host = _base(url)
        import openai

        self.client = openai.OpenAI(
            base_url=url, api_key=self.key or "none", timeout=_timeout(), max_retries=_RETRIES
        )

    def reply(self, instructions: str, message: str) -> str | None:
        """None if the reply is empty, refused, filtered or cut short."""
        import openai

        try:
            completion = self.client.chat.completions.create(
                model=self.model,
                messages=[{"role": "system", "content": instructions}, {"role": "user", "content": message}],
            )
            choices = [(choice.finish_reason, choice.message.content) for choice in completion.choices]
        except openai.APIStatusError as error:
            body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            said = str(body or "").replace(self.key or "\0", "[the key]")
            hint = f"Check {KEY}." if error.status_code in (401, 403) else quote(said, 200)
            raise self._failure(f"answered with status {error.status_code}. {hint}") from None
        except openai.APITimeoutError:
            raise self._failure(f"did not answer in time. {TIMEOUT} sets the seconds.") from None
        except openai.APIConnectionError:
            raise self._failure("cannot be reached.") from None
        except (openai.APIError, AttributeError, TypeError, ValueError):
            raise self._failure("sent no chat completion. Does the URL end with /v1?") from None
        whole = (text for reason, text in choices if reason in ("stop", None) and isinstance(text, str))
        text = next(whole, "").rpartition("</think>")[2].strip()
        return None if not text or (self.key and len(self.key) > 8 and self.key in text) else text

    def _failure(self, what: str) -> MathtaleError:
        return MathtaleError(f"The endpoint at {self.host} {what}", "endpoint")


def _base(url: str) -> tuple[str, str]:
    """The API's root, and its host as messages may show it."""
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
            return url, parts.hostname + f":{parts.port}" * bool(parts.port)
    except ValueError:
        pass
    raise MathtaleError("The endpoint's URL must be such as http://localhost:8000/v1 or https://HOST/v1.")


def _timeout() -> float:
    try:
        seconds = float(os.environ.get(TIMEOUT) or _SECONDS)
    except ValueError:
        seconds = 0
    if not (isfinite(seconds) and 0 < seconds <= 86_400):
        raise MathtaleError(f"{TIMEOUT} must be a number of seconds, up to a day's.")
    return seconds
