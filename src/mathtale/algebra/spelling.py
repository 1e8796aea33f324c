"""From the many ways people write an equation to one plain spelling, ready for the lexer."""

import re
import unicodedata

from mathtale.errors import MathtaleError

# Marks a fraction that was typed as one sign (½, \frac{1}{2}), so that "½x" has one reading.
FRACTION_BAR = "⁄"

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣➖", "-")
    | dict.fromkeys("×✕✖⨯·⋅∙•∗・", "*")
    | dict.fromkeys("□☐▢◻⬜■○◯△☆★口", "?")
    | dict.fromkeys("$€£¥₹&\ufe0f", "")
    | {"∕": "/", "➗": "÷", "➕": "+", "∶": ":", "【": "[", "】": "]", "、": ",", "。": ".", "π": " pi "}
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}

_LATEX = [
    (r"\\(?:begin|end)\{\w+\*?\}(?:\{[lrc]+\})?|\\(?:left|right)\.?|\\[()\[\],;!:]|\\displaystyle", " "),
    (r"\\[dt]?frac\s*\{\s*(\d+)\s*\}\s*\{\s*(\d+)\s*\}", rf" \1{FRACTION_BAR}\2 "),
    (r"\\[dt]?frac\s*(\d)(\d)", rf" \1{FRACTION_BAR}\2 "),
    (r"\\(?:times|cdot|ast)(?![a-z])", "*"),
    (r"\\div(?![a-z])", "÷"),
    (r"\\(?:square|Box)|\\underline\{[^{}]*\}", "?"),
    (r"\\(?:le|ge|leq|geq|lt|gt|ne|neq)(?![a-z])", "≠"),
    (r"\\(?:text|mathrm)\{([^{}]*)\}", r" \1 "),
    (r"\\(sqrt|pi)", r" \1 "),
    (r"\\[dt]frac", r"\\frac"),
    (r"\\([%{}_ ])", r"\1"),
    (r"\{,\}", ","),
]
_WORDS = [
    (
        r"^\s*(?:please )?(?:(?:solve|find)(?: for)?(?: the (?:equation|system|value of))?"
        r"(?: [a-z](?:(?:,| and) [a-z])*(?=\s*[:,.]| if | in | when ))?\s*(?:if |in |when )?"
        r"|what(?:'s| is)|how much is|calculate|compute|evaluate|simplify|work out|计算|解方程组?)"
        r"\s*(?:[:,]|\.(?!\d))?",
        "",
    ),
    (r",?\s*\b(?:solve for|find|what is) [a-z]\s*[.?]?\s*$", ""),
    (r"\bdivided by\b|\bover\b|除以", "÷"),
    (r"\bmultiplied by\b|\btimes\b|乘以?", "*"),
    (r"\bsquare root of\b|√", " sqrt "),
    (r"\bto the power of\b|\*\*", "^"),
    (r"\bof\b", " of "),
    (r"\bplus\b|加上?", "+"),
    (r"\bminus\b|\btake away\b|\bnegative\b|减去?", "-"),
    (r"\bis equal to\b|\bequals?\b|\bis\b|等于|==", "="),
    (r"\bsquared\b", "^2"),
    (r"\bcubed\b", "^3"),
    (r"\bper ?cent\b", "%"),
    (r"\bhalf\b(?= +of)", f"1{FRACTION_BAR}2"),
    (r"\band\b|[\r\n]+", ";"),
    (r"::", "="),
    (r"(?<![a-z0-9])_+|\(\s*\)|\[\s*\]|\bwhat(?: number)?\b|多少|几", "?"),
    (r"(?<=[\d?])\s*(?:\.{3,}|\*{3,}|余|remainder|rem|r\.?)\s*(\d+|\?|remainder|r)\s*(?:\(\D+\))?$", r" ®\1"),
    (r"°[CF]?", ""),
]


def plain_spelling(text: str) -> str:
    _refuse_other_languages(text)
    # Superscripts and ½ lose their meaning in NFKC, so they go first.
    text = re.sub(r"[⁰¹²³⁴-⁹⁻]+", lambda m: f"^({m[0]})", text)
    text = re.sub(r"[¼-¾⅐-⅞]", r" \g<0> ", text)
    text = unicodedata.normalize("NFKC", text)
    text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    if "\\" in text:
        text = text.replace("\\\\", ";").replace("\\$", "")
        for pattern, plain in _LATEX:
            text = re.sub(pattern, plain, text)
    # A dollar sign is worth keeping: it says that the story is about money.
    text = re.sub(r"[$€£]\s*(\d[\d,]*)(?![\d,]*\.\d)(?=[^$]*(?:$|\$\d))", r"\1.00", text)
    text = text.translate(_SIGNS).strip().strip("\"'`“”")
    if re.search(r"[<>≤≥≠≈]|!=", text):
        raise MathtaleError("This is an inequality, not an equation. Write it with =.", "inequality")
    text = re.sub(r"(?i)\b([a-z]+ty)[- ]([a-z]+)\b|\b[a-z]+\b", _number_word, text)
    for pattern, plain in _WORDS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return _drop_trimmings(text)


def _number_word(match: re.Match[str]) -> str:
    values = [_NUMBER_WORDS.get(word) for word in re.split("[- ]", match[0].lower())]
    if len(values) == 2 and values[0] and not (values[1] and values[1] < 10):
        return f"{values[0]}{match[0][len(match[1]) :]}"
    return match[0] if None in values else str(sum(filter(None, values)))


def _refuse_other_languages(text: str) -> None:
    if re.search(r"</?[a-zA-Z][^<>=]*>|<[a-zA-Z]+ [a-z]+=", text):
        raise MathtaleError("This is markup, not math. Write an equation such as 3*8+5.", "syntax")
    if re.search(r"__[a-zA-Z]+__|\b(?:import|lambda|eval|exec)\b|[a-zA-Z)]\.[a-zA-Z_]+\(", text):
        raise MathtaleError("This is program code, which is never run. Write math such as 3*8+5.", "syntax")


def _drop_trimmings(text: str) -> str:
    """Remove what surrounds an equation: a full stop, a question mark, a unit, a system's brace."""
    text = text.strip(" \t;,").removesuffix(".").strip()
    if re.search(r"[\w)\]%]\s*\?$", text) and not re.search(r"(?:\b|\d)(?:[xX]|of)\s*\?$|®\?$", text):
        text = text[:-1].strip()
    unit = re.search(r"(?<=[\d%])\s*\(([^\W\d_]{3,}|[一-鿿]+)\)$", text)
    if unit and text.count(unit[1]) == 1 and "=" in text:
        text = text[: unit.start()]
    if text.startswith("{") and "=" in text.partition("}")[0]:
        text = text[1:].removesuffix("}") if text.count("}") == text.count("{") else text[1:]
    return text
