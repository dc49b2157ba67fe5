"""Find the count in what a program prints. The right answer plays no part in the choice."""

import re
from collections import defaultdict
from typing import NamedTuple

from recurlab.errors import RecurlabError

_ENDS = 8000  # characters to read, at the start and at the end
_HOW = "Say where it is with --count-pattern, as in --count-pattern 'total: (\\d+)'."

_COLOUR = re.compile(r"\x1b\[[0-9;]*[a-z]")
_AMOUNT = r"(?<![\d.,])\d+(?:[.,]\d+)*(?:e[-+]?\d+)?"
_TIME_UNIT = (
    r"(?:[mµμun]?s|[mun]?se[ckg]\w*|(?:milli|micro|mikro|nano)s\w*|min\w*|мс|с|сек\w*)\b|[毫微]?秒"  # noqa: RUF001
)
_TIME_WORD = r"time|elapsed|took|duration|runtime|zeit|dauer|temps|tiempo|tempo|tijd|время"
_TIME = re.compile(
    rf"{_AMOUNT}\s*(?:{_TIME_UNIT})|\d+m\d[\d.]*s|\d+:\d\d:\d\d[\d.]*"
    rf"|(?:{_TIME_WORD})(?:[^\d,;:=]{{0,20}}[:=])?\s*{_AMOUNT}"
)
_NUMBER = re.compile(
    r"(?<![\da-z_.])(?P<sign>(?<![^\s:=])-)?"
    r"(?:(?P<whole>"
    r"[1-9]\d{0,2}(?P<gap>[,.'’_ \xa0\u202f\u2009])\d{3}(?:(?P=gap)\d{3})*(?![.,]?\d)"  # 365,596
    r"|[1-9]\d?(?:,\d\d)+,\d{3}\b"  # 3,65,596
    r"|\d+(?:\.0(?!\d))?(?!\d|\.\d|e[-+]?\d)"  # 92 or 92.0
    r")|\d+(?:\.\d+)?(?:e[-+]?\d+)?)"  # a fraction, which is passed over
)
_SOLUTION = r"solu|lösung|loesung|oplossing|løsning|lösning|решени"
_COUNT_WORD = rf"(?:{_SOLUTION}|count|total|ways|answer)"
_AFTER_WORD = re.compile(
    rf"(?:{_COUNT_WORD}\w*[\"'\s]*[:=]|(?:{_SOLUTION})[^\d,;.:=]*[:=]|solutions)\s*$"
)
_BEFORE_WORD = re.compile(rf"\s*{_COUNT_WORD}\w*(?!\w|\s*[:=])")
_OTHER_KIND = re.compile(r"unique|distinct|fundamental")
_NONE = re.compile(
    r"\b(?:no|none|not|zero|keine|aucune|pas de|sin|ninguna|nessuna|geen|нет)\b|无解"
)


class _Found(NamedTuple):
    value: int
    line: str
    labelled: bool
    doubtful: bool  # it may well be a time, or a board's number


def read_count(output: str, n: int, pattern: re.Pattern[str] | None = None) -> int:
    if len(output) > 2 * _ENDS:
        output = output[:_ENDS].rpartition("\n")[0] + "\n" + output[-_ENDS:].partition("\n")[2]
    if pattern:
        return _matched(output, pattern)
    text = _COLOUR.sub("", output.lower())
    lines = [_without_n(_TIME.sub(" ", line), n) for line in text.splitlines()]
    found = [number for line in lines if not _is_board(line, n) for number in _numbers(line, n)]
    found = _without_tallies(found)
    if n == 1:  # its one board can be a lone digit
        found = [f for f in found[:-1] if not re.fullmatch(r"[\W01]*", f.line)] + found[-1:]
    if _NONE.search(text) and all(number.value == n != 1 for number in found):
        return 0

    labelled = {number.value for number in found if number.labelled}
    if len(labelled) == 1 and not _OTHER_KIND.search(text):
        return labelled.pop()
    # Among words, a 1 is as likely to be the count as an echo of N = 1.
    echoes = [
        f for f in found if f.value == n and not (n == 1 and re.search(r"[^\W\d]{3}", f.line))
    ]
    if echoes and len(found) > 1:
        found.remove(echoes[0])
    values = {f.value for f in found if not f.doubtful} or {f.value for f in found}
    if len(values) == 1:
        return values.pop()
    if values:
        choices = ", ".join(map(str, sorted(values)[:6]))
        raise RecurlabError(f"The count could be any of {choices}. {_HOW}")
    raise RecurlabError("There is no count in its output: have it print the total.")


def _matched(output: str, pattern: re.Pattern[str]) -> int:
    matches = list(pattern.finditer(output))
    text = matches[-1][min(1, pattern.groups)] or "" if matches else ""
    digits = re.sub(r"\.0$|[\s,.'’_]", "", text.strip())
    if not re.fullmatch(r"-?\d{1,60}", digits):
        raise RecurlabError("--count-pattern finds no number in its output.")
    return int(digits)


def _without_n(line: str, n: int) -> str:
    named = (
        rf"\b(?:n|size)[\"']?\s*[=:]?\s*{n}(?!\d)|(?<![\d,.]){n}(?:\s*[x×*]\s*{n}(?!\d)|[- ]?queen)"
    )
    return re.sub(named, " ", line)


def _is_board(line: str, n: int) -> bool:
    """A solution as its columns or squares, or a row of one as ones and zeros."""
    digits = re.findall(r"\d+", line[:1000])
    if n < 4 or not digits:
        return False
    if len(digits) == 1 and not re.search(r"[^\W\d]|\.", line):
        packed = digits[0]
        return len(packed) == n and (len(set(packed)) == n or packed.strip("0") == "1")
    return len(digits) >= n and all(len(each) < 3 and int(each) <= n for each in digits[-n:])


def _numbers(line: str, n: int) -> list[_Found]:
    line = re.sub(
        rf"^(\s*{n})[ ,](?=\d{{3}})", r"\1\t", line
    )  # N and then the count, not thousands
    found = []
    for number in _NUMBER.finditer(line):
        if not number["whole"] or len(number["whole"]) > 60:
            continue
        before, after = (
            line[max(0, number.start() - 40) : number.start()],
            line[number.end() :][:40],
        )
        value = int((number["sign"] or "") + re.sub(r"\.0$|\D", "", number["whole"]))
        labelled = bool(_AFTER_WORD.search(before) or _BEFORE_WORD.match(after))
        doubtful = number["whole"].count(".") == 1 or bool(re.search(r"(solution |#)$", before))
        found.append(_Found(value, line, labelled, doubtful))
    return found


def _without_tallies(found: list[_Found]) -> list[_Found]:
    """Drop the lines that number the boards: alike but for a number that climbs from 0 or 1."""
    alike = defaultdict(list)
    for number in found:
        alike[re.sub(r"\s*\d+", "#", number.line)].append(number)
    tallies = {
        number
        for numbers in alike.values()
        if [number.value for number in numbers[:2]] in ([0, 1], [1, 2])
        and numbers[0].line != numbers[1].line
        and re.search(r"[^\d\s]", numbers[0].line)
        for number in numbers
    }
    return [number for number in found if number not in tallies]
