"""From the many ways people write an equation to one plain spelling, ready for the lexer."""

import re
import unicodedata

from mathtale.algebra.labels import drop_labels
from mathtale.errors import MathtaleError, quote

# Marks a fraction that was typed as one sign (½, \frac{1}{2}), so that "½x" has one reading.
FRACTION_BAR = "⁄"

_SHAPES = "□☐▢◻⬜■○◯△☆★口"
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣➖", "-")
    | dict.fromkeys("×✕✖⨯·⋅∙•∗・", "*")
    | dict.fromkeys(_SHAPES, "?")
    | dict.fromkeys("$€£¥₹\ufe0f", "")
    | {"&": ";", "¢": " cents"}
    | {"∕": "/", "➗": "÷", "➕": "+", "∶": ":", "【": "[", "】": "]", "、": ",", "。": ".", "π": " pi "}
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9}
_ORDINALS = "half third fourth fifth sixth seventh eighth ninth tenth"
_PARTS = {word: n for n, word in enumerate(_ORDINALS.split(), 2)} | {"halve": 2, "quarter": 4}
# What numbers a problem on a worksheet: "1.", "b)", "(2)", "Question 3:".
_NUMBERING = re.compile(
    r"^\s*(?:(?:(?:question|problem|exercise|equation) ?\d*|q\d+)\s*[:.)]\s+"
    r"|(?:\d\d?\.|\(?(?:\d\d?|[a-h])\))\s+(?=[\w$\\])(?!(?:x\s*[\d(?_]|[a-z]{2}|\\(?:times|cdot|div))))",
    re.IGNORECASE | re.MULTILINE,
)

_LATEX = [
    (r"\\(?:begin|end)\{\w+\*?\}(?:\{[lrc]+\})?|\\(?:left|right)\.?|\\[()\[\],;!:]|\\displaystyle", " "),
    (r"\\q?quad|~|&", " "),
    (r"\\sqrt\s*\[(\d+)\]\s*\{([^{}]*)\}", r" ((\2)^(1/\1))"),
    (r"\\[dt]?frac\s*\{\s*(\d+)\s*\}\s*\{\s*(\d+)\s*\}", rf" \1{FRACTION_BAR}\2 "),
    (r"\\[dt]?frac\s*(\d)(\d)", rf" \1{FRACTION_BAR}\2 "),
    (r"\\(?:times|cdot|ast)(?![a-z])", "*"),
    (r"\\div(?![a-z])", "÷"),
    (r"\\(?:square|Box)|\\underline\{[^{}]*\}|\\boxed\{[\s?]*\}", "?"),
    (r"\\boxed", ""),
    (r"\\(?:le|ge|leq|geq|lt|gt|ne|neq)(?![a-z])", "≠"),
    (r"\\(?:text|mathrm)\{([^{}]*)\}", r" \1 "),
    (r"\\(sqrt(?!\s*\[)|pi)", r" \1 "),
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
    (r"\b(?:the )?square root of\b|√|(?<![a-z])sqrt", " sqrt "),
    (r"∛\s*([\d.]+|[a-z]|\([^()]*\))", r" ((\1)^(1/3))"),
    (r"(?<=[a-z])_\{(\w+)\}", r"_\1"),
    (r"(?<=\d)x(?=n_?\d)", "*"),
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
    (r"\?(?:\s*\?)+(?=\s*(?:$|[-+*/÷=;,)]))|(?<==)\s*\.{3,}\s*$", "?"),
    (r"[;,]\s*[a-z]\w*\s*=\s*\?\s*(?=$|[;,])", ""),  # x + 5 = 12, x = ?
    (r"=\s*x r remainder$", "= ? ®?"),  # as it is printed
    (r"(?<=[\d?])\s*(?:\.{3,}|\*{3,}|余|remainder|rem|r\.?)\s*(\d+|\?|remainder|r)\s*(?:\(\D+\))?$", r" ®\1"),
    (r"°[CF]?", ""),
]


def plain_spelling(text: str) -> str:
    _refuse_other_languages(text)
    # Superscripts, ½ and ① lose their meaning in NFKC, so they go first.
    text = re.sub(r"[①-⑳]", ";", text)
    text = re.sub(r"([⁰¹²³⁴-⁹]+)[⁄/]([₀-₉]+)", lambda m: f" {_plain(m[1])}{FRACTION_BAR}{m[2]} ", text)
    text = re.sub(r"[⁰¹²³⁴-⁹⁻]+", lambda m: f"^({m[0]})", text)
    text = re.sub(r"[¼-¾⅐-⅞]", r" \g<0> ", text)
    text = _join_thousands(_NUMBERING.sub("", _plain(text)))
    if "\\" in text:
        text = text.replace("\\\\", ";").replace("\\$", "")
        for pattern, plain in _LATEX:
            text = re.sub(pattern, plain, text)
        if command := re.search(r"\\(?!frac)[a-zA-Z]+", text):
            raise MathtaleError(f"The LaTeX command {quote(command[0])} is not supported here.", "syntax")
    # A dollar sign is worth keeping: it says that the story is about money.
    text = re.sub(r"(?i)(?<![\w.,/⁄^])(\d+(?:,\d{3})*)\s*(?:dollars?\b|euros?\b|€(?!\d))", r"$\1", text)
    money = re.search(r"[$€£¥₹]\s*\.?\d", text) is not None
    text = re.sub(r"[$€£]\s*(\d[\d,]*)(?![\d,]*\.\d)(?=[^$]*(?:$|\$\d))", r"\1.00", text)
    text = _name_shapes(re.sub(r"&\s*=", "=", text)).translate(_SIGNS).strip().strip("\"'`“”")
    if re.search(r"[=-]>|[→⇒⟹]", text):
        raise MathtaleError("An arrow leads to the working. Give only the equation before it.", "syntax")
    if re.search(r"[<>≤≥≠≈]|!=", text):
        raise MathtaleError("This is an inequality, not an equation. Write it with =.", "inequality")
    text = re.sub(r"(?i)\b([a-z]+ty)[- ]([a-z]+)\b|\b[a-z]+\b", _number_word, text)
    text = _amounts_in_words(text)
    for pattern, plain in _WORDS:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    if repeating := re.search(r"\d*\.\d*(?:\(\d+\)|\d\.{3})", text):
        raise MathtaleError(
            f"{quote(repeating[0])} may be a repeating decimal. Write it as a fraction.", "ambiguous"
        )
    return drop_labels(_drop_trimmings(text), money=money)


def _plain(text: str) -> str:
    """Full-width and styled characters become ordinary ones, and the digits of any script 0 to 9."""
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return "".join(str(int(c)) if c.isdecimal() else c for c in visible)


def _join_thousands(text: str) -> str:
    """12 345 and 12'345 are one number, except in prefix or postfix notation or a mixed number."""
    if re.search(r"(?:^|=)\s*[-+*/^]\s|[-+*/^]\s*(?:$|=)", text):
        return text

    def join(match: re.Match[str]) -> str:
        is_mixed = match[2] and 100 <= int(match[1][-3:]) < int(match[2])
        return match[0] if is_mixed else re.sub("[ '’]", "", match[0])

    return re.sub(r"(?<![\w.,/⁄^])([1-9]\d{0,2}(?:[ '’]\d{3})+)(?!\d)(?:[/⁄](\d+))?", join, text)


def _name_shapes(text: str) -> str:
    """In □ + △ = 10, each shape is an unknown of its own."""
    shapes = list(dict.fromkeys(c for c in text if c in _SHAPES))
    if len(shapes) > 1:
        for shape, letter in zip(shapes, (c for c in "abcdfjkpqtuvwyz" if c not in text), strict=False):
            text = text.replace(shape, f" {letter} ")
    return text


def _amounts_in_words(text: str) -> str:
    """3 million, 2 thirds, 2 and a half. Quarters may be coins, so they need their "of"."""

    def part(match: re.Match[str]) -> str:
        return f"{match[1] or 1}{FRACTION_BAR}{_PARTS[match[2].lower()]}"

    scales, parts = "|".join(_SCALES), "|".join(_PARTS).replace("quarter", "quarter(?=s? of)")
    text = re.sub(rf"(?ai)(?<=\d) ({scales})\b", lambda m: f"e{_SCALES[m[1].lower()]}", text)
    text = re.sub(rf"(?ai)(?<![\w.])(?:(\d+)|an?)[ -]({parts})s?\b", part, text)
    return text if text.count("=") > 1 else re.sub(rf"(?<=\d) and +(?=\d+[/{FRACTION_BAR}]\d)", " ", text)


def _number_word(match: re.Match[str]) -> str:
    values = [NUMBER_WORDS.get(word) for word in re.split("[- ]", match[0].lower())]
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
    if re.fullmatch(r"\[[^\[\]]*=[^\[\]]*\]|\([^()]*=[^()]*\)", text):  # a list of equations
        text = re.sub("[\"']", "", text[1:-1])
    if text.startswith("{") and "=" in text.partition("}")[0]:
        text = text[1:].removesuffix("}") if text.count("}") == text.count("{") else text[1:]
    return text
