"""What a user's Chinese topics are. A compound's head is its end, and a phrase is about the words in it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from mathtale.language.grammar import language_of
from mathtale.language.words import Word
from mathtale.memory.lexicon import Lexicon, fold
from mathtale.memory.store import UNFIT, Memory
from mathtale.memory.topics import Topic

PLAIN = "plain"  # the class of words such as 平均 and 工程, which are neither counted nor put on a sticker
_AROUND = re.compile("^(?:有关|关于|我们的|我的)|(?:的)?(?:问题|应用题|主题|相关)$")
_COUNT = re.compile(r"^[一两二三四五六七八九十几每这那\d]+[个只条本棵辆张支箱袋筐盒瓶台件块头朵]")
# A compound with one of these before its head is no noun: 包饺子 and 加工零件 cannot be counted.
_VERBAL = re.compile(
    "^[买卖养种摘做吃喝运比包折分围修看去玩帮给捐送洗搬坐骑乘逛游挖捡抓喂采煮烤剪贴挂放拍踢打订借还租存收发我拔钓砍织造治建铺叠擦扫抢]"
    "|^[遛晒酿挤编串拼捏扎吹切剥栽浇榨赛写画割听练学查磨捕办出跳布牧]"
    "|[们的和与在去给帮分买卖搬拔钓砍摘吃采捉抓运]|加工|参观|制作|生产|购买|节约|保护|整理|打扫|收集|种植|饲养|运输|回收|参加"
)
_SURNAMES = "王李张刘陈杨赵周吴徐孙朱胡郭何林罗郑梁谢宋许邓冯韩曹曾彭肖董潘袁蔡蒋杜魏吕丁卢姚沈崔"
_TITLES = {
    **dict.fromkeys(("叔叔", "伯伯", "爷爷", "大爷", "大伯", "大叔", "先生", "哥哥"), "he"),
    **dict.fromkeys(("阿姨", "奶奶", "大妈", "大婶", "女士", "姐姐"), "she"),
    **dict.fromkeys(("老师", "师傅", "医生", "教练", "校长", "同学", "经理"), "any"),
}
_LONGEST_WORD, _LONGEST_MODIFIER, _LONGEST_THEME = 8, 4, 6  # characters


def read_topics(typed: Sequence[str], memory: Memory) -> list[Topic]:
    return [_topic(source, part, memory) for source in typed for part in _parts(source, memory)]


def is_grown_up(name: str) -> bool:
    return bool(re.search("[爸妈爷奶叔伯姨婶婆公舅姑]$|老师|师傅|医生|教练|校长|经理|先生|女士|^老", name))


@lru_cache(maxsize=4)
def _scenario_words(memory: Memory) -> set[str]:
    return {word for file in memory.scenarios for word in re.findall(r'"([^"/\s]+)["/]', file.text)}


def _is_known(text: str, memory: Memory) -> bool:
    lexicon = memory.lexicon
    return bool(lexicon.look_up(text)) or text in lexicon.pronouns or fold(text) in _scenario_words(memory)


def _parts(source: str, memory: Memory) -> list[str]:
    """The topics in what was typed: "关于熊猫和竹子的问题" has two."""
    text = unicodedata.normalize("NFKC", source)
    if language_of(text) == "en":  # it may name a scenario's file
        files = (file for file in memory.scenarios if fold(file.path.stem) == fold(text))
        return [next((file.scenario.name for file in files), text)]
    parts: list[str] = []
    for piece in filter(None, (piece.strip("《》“”\"'。.") for piece in text.split())):
        if not _is_known(piece, memory):
            piece = _COUNT.sub("", _AROUND.sub("", piece)) or piece
        if piece[-1] == "家" and _pronoun(piece[:-1], memory.lexicon) and not _is_known(piece, memory):
            piece = piece[:-1]
        if _is_whole(piece, memory) or _is_unfit(piece, memory.lexicon):
            parts.append(piece)
            parts += [] if _is_unfit(piece, memory.lexicon) else _inside(piece, memory)
        else:
            parts += list(_words(piece, memory))[:3][::-1] or [piece]
    return parts or [text]


def _inside(text: str, memory: Memory) -> list[str]:
    """For numbers that a phrase's own scenario has no room for: 采蘑菇 is also about 蘑菇."""
    lexicon = memory.lexicon
    is_compound = _head(text, lexicon) is not None and not lexicon.look_up(text)
    if (
        is_compound
        or lexicon.class_of(text) not in (PLAIN, None)
        or _pronoun(text, lexicon)
        or text in _types(memory)
    ):
        return []
    ends = [
        *(text[start:] for start in range(1, len(text) - 1)),
        *(text[:end] for end in range(len(text) - 1, 1, -1)),
    ]
    return [end for end in ends if lexicon.class_of(end) not in (PLAIN, UNFIT, "theme", None)][:1]


@lru_cache(maxsize=4)
def _types(memory: Memory) -> set[str]:
    logic = memory.logic
    return {cue for entry in (*logic.situations, *logic.families, *logic.clues) for cue in entry.cues}


def _is_whole(text: str, memory: Memory) -> bool:
    lexicon = memory.lexicon
    if _is_known(text, memory) or _pronoun(text, lexicon):
        return True
    head = _head(text, lexicon)  # 学校新建塑胶跑道 is about a 塑胶跑道
    is_long = len(text) > _LONGEST_THEME or any(text.startswith(name) for name in lexicon.pronouns)
    return bool(head) and not is_long


def _words(text: str, memory: Memory) -> Iterator[str]:
    """The longest words in a phrase that a story can be about, from its end."""
    end = len(text)
    while end > 0:
        starts = range(max(end - _LONGEST_WORD, 0), end - 1)
        word = next((text[start:end] for start in starts if _is_known(text[start:end], memory)), "")
        is_object = not word and end == len(text) > 1 and _VERBAL.search(text[-2])  # 养猪
        word = word or text[-1] * bool(is_object and memory.lexicon.look_up(text[-1]))
        if word and (memory.lexicon.class_of(word) != PLAIN or word in _scenario_words(memory)):
            yield word
        end -= len(word) or 1


def _head(text: str, lexicon: Lexicon) -> tuple[Word, str] | None:
    """The noun that a compound is a sort of."""
    for start in range(1, min(len(text), _LONGEST_MODIFIER + 1)):
        if known := lexicon.look_up(text[start:]):
            return None if _VERBAL.search(text[:start]) or known[1] in (UNFIT, PLAIN) else known
    return None


def _is_unfit(text: str, lexicon: Lexicon) -> bool:
    spans = ((i, j) for i in range(len(text)) for j in range(i + 2, min(i + 5, len(text)) + 1))
    inner = (text[i:j] for i, j in spans if i == 0 or j == len(text) or j - i > 2)  # 物体重量 holds 体重
    return any(lexicon.class_of(part) == UNFIT for part in inner)


def _pronoun(text: str, lexicon: Lexicon) -> str | None:
    """The pronoun, if the text is a person's name."""
    if pronoun := lexicon.pronouns.get(text):
        return pronoun
    if len(text) == 3 and text[0] in _SURNAMES and text[1:] in _TITLES:
        return _TITLES[text[1:]]
    if not 2 <= len(text) <= 3 or lexicon.look_up(text) or lexicon.look_up(text[-2:]):
        return None
    if len(text) == 2 and text[0] == text[1]:
        return "any"
    is_noun = len(text) == 2 and lexicon.look_up(text[-1])  # 杨树, but 王春花
    return "any" if text[0] in _SURNAMES + "小老" * (len(text) == 2) and not is_noun else None


def _topic(source: str, text: str, memory: Memory) -> Topic:
    lexicon, head = memory.lexicon, fold(text)

    def topic(word_class: str, measure: str = "个", pronoun: str = "") -> Topic:
        return Topic(source, Word(text, text, measure=measure), word_class, (head,), head, pronoun)

    if pronoun := lexicon.pronouns.get(head):
        return topic("name", pronoun=pronoun)
    if known := lexicon.look_up(text):
        return topic(known[1], known[0].measure)
    if _is_unfit(text, lexicon) or not re.search(r"[^\W\d_]", text):
        return topic(UNFIT)
    if language_of(text) == "en":  # a title can stand in a Chinese sentence, but a common noun cannot
        return topic(PLAIN if text.islower() else "theme")
    if not _is_known(text, memory) and (pronoun := _pronoun(text, lexicon)):
        return topic("name", pronoun=pronoun)
    if known := _head(text, lexicon):
        return topic(known[1], known[0].measure)
    return topic(PLAIN if _VERBAL.search(text) or len(text) > _LONGEST_THEME else "theme")
