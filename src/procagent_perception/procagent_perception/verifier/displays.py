"""Reads a display by text recognition, or says that it is unsure, so that the vision model is asked."""

import re
import unicodedata

import cv2

from procagent_runtime.io.images import Pixels

from .far_minus import has_far_minus
from .text_recognition import Row, TextRecognizer

# Each is a margin in heights, a squeeze and a blur. The detector cuts off a minus sign, which a margin brings back,
# and the others close the gaps between segments and between digits.
VIEWS = ((0.4, 1.0, 0.4), (1.0, 0.9, 0.8), (0.7, 0.75, 0.5), (0.25, 0.6, 0.5), (0.8, 1.1, 1.2))
SURE_OF_DIGIT, OUTVOTED_BY = 0.8, 3
AS_LARGE = 0.6  # of the tallest row's height; smaller print counts only beside a large number
BESIDE = 0.35  # of that number's height
MOST_ROWS = 12
# A number alone, or with a unit. One that only follows a word is as likely to be the name of a model.
MEASUREMENT = re.compile(r"^-?\.?\d[\d.,:]*$|(?<![\w.-])-?\.?\d[\d.,]* ?(?:[°%]|[^\W\d])")
NO_VALUE = re.compile(r"[O0]\.?L|Err\w*|E\d+|Hi|Lo|-{2,}", re.IGNORECASE)  # what a meter shows in place of one
TWO_NUMBERS = re.compile(r"\d\.?\d \d\d")
# A gap or a letter in a number, or a small unit taken for a Chinese sign
GARBLED = re.compile(r"[\u3000-\u9fff]|[\d.,] [\d.,]|\d[.,](?!\d)|\d[^\W\d]\d|(?<![^\W\d])[OoIlSB]\.?\d")


class DisplayReader:
    """Transcribes the largest numbers in a frame, with the units and labels that go with them."""

    def __init__(self, threads: int) -> None:
        self._recognizer = TextRecognizer(threads)

    def read(self, frame: Pixels) -> str | None:
        """The transcript, from top to bottom; None unless it holds a measurement, and every number in it is sure."""
        rows = self._recognizer.rows(frame)
        if len(rows) > MOST_ROWS:
            return None
        large = [row for row in rows if row.height >= AS_LARGE * rows[0].height]
        texts = [self._text_of(frame, row) for row in large]
        if None in texts:
            return None
        numbers = [row for row, text in zip(large, texts, strict=True) if text and MEASUREMENT.search(text)]
        if not numbers or any(NO_VALUE.fullmatch(text or "") for text in texts):
            return None
        # A small label such as SET changes what the number means.
        small = [(row, any(_is_beside(number, row) for number in numbers)) for row in rows[len(large) :]]
        labels = [row for row, is_label in small if is_label]
        texts += [self._text_of(frame, row) for row in labels]
        if None in texts or any(self._may_be_the_reading(frame, row) for row, is_label in small if not is_label):
            return None
        placed = sorted(zip([*large, *labels], texts, strict=True), key=lambda pair: pair[0].corners[:, 1].mean())
        transcript = "\n".join(text for _, text in placed if text)
        return re.sub(r"(?<=\d)\n(?=[-.\d])", "; ", transcript).replace("\n", " ")  # or "7 683" would be one number

    def _may_be_the_reading(self, frame: Pixels, row: Row) -> bool:
        """Whether print that would be left out is a measurement too. Only the model can tell which one is meant."""
        margin, squeeze, _ = VIEWS[0]
        text = _tidied(self._recognizer.read(row.strip(frame, margin, squeeze))[0])
        return bool(MEASUREMENT.search(text))

    def _text_of(self, frame: Pixels, row: Row) -> str | None:
        """A row's text. If it has a digit, views are read until two agree on its numbers."""
        seen: list[str] = []
        for margin, squeeze, blur in VIEWS:
            raw, sureness = self._recognizer.read(cv2.GaussianBlur(row.strip(frame, margin, squeeze), (0, 0), blur))
            text = _tidied(raw)
            if not seen and not re.search(r"\d", text):
                return text
            if TWO_NUMBERS.search(text):
                return None  # a squeezed view would run them together
            if sureness >= SURE_OF_DIGIT and not re.search(r"\.\d+\.\d", text):
                seen.append(text)
            if agreed := _agreed(seen):
                return f"-{agreed}" if agreed[0].isdigit() and has_far_minus(frame, row) else agreed
        return None


def _agreed(texts: list[str]) -> str | None:
    """The fullest text, if another has the same numbers. A sign, digit or letter is more easily missed than made up."""
    numbers = [" ".join(re.findall(r"-?\.?\d+(?:[.,:]\d+)*", text.replace(" ", ""))) for text in texts]
    # The foot of a segment can pass for a point in one view.
    likely = [one for one in numbers if numbers.count(one) > 1 or numbers.count(one.replace(".", "")) < OUTVOTED_BY]
    fullest = max(likely, key=lambda one: (len(one), numbers.count(one)), default="")
    alike = [text for text, one in zip(texts, numbers, strict=True) if one == fullest]
    whole = [text for text in alike if not GARBLED.search(text)]
    if len(alike) < 2 or not whole:
        return None
    return max(whole, key=lambda text: len(text.replace(" ", "")))


def _tidied(text: str) -> str:
    text = re.sub("[\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}]", "-", unicodedata.normalize("NFKC", text))
    text = re.sub(r"(?<=\d)\.(?=[^\W\d]|$)", "", re.sub("°+", "°", text))
    return re.sub(r"(?<!\S)- +(?=\d)", "-", text).strip("|[] ")


def _is_beside(number: Row, row: Row) -> bool:
    along, across = number.gaps_to(row)
    return along < 2 * number.height and across < BESIDE * number.height
