"""Blocks from a PDF. Each page is also drawn, so that only what a reader would see is taken."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from ctypes import c_uint, c_void_p, cast, create_string_buffer
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from procagent_runtime.errors import InputError
from procagent_runtime.io.images import encode_jpeg
from procagent_runtime.language import word_pattern

from .blocks import SCANNED, Block, marker_of, rows_of, tidy
from .layout import laid_out
from .lines import Line, Piece, lines_of
from .page_image import Box, PageImage
from .scans import recognised

MOST_PAGES, MOST_SCANNED = 1000, 100
SIDE_PX = 1750  # of a page's longer side: 150 dpi for A4
MARGIN = 0.1  # of the page's height, where running heads stand
FEW_LETTERS = 200  # a page with no more, over a picture that fills it, is a scan with a stamp
Progress = Callable[[Iterable[int], str, int], Iterable[int]]


@dataclass(frozen=True)
class _Page:
    """A page's lines, tables and pictures, in reading order."""

    content: list[Line | Block]
    height: int
    is_scan: bool


def pdf_blocks(data: bytes, path: Path, progress: Progress) -> list[Block]:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MOST_PAGES:
                raise InputError(f"{path}: this PDF has more than {MOST_PAGES} pages; keep those of the procedure")
            scans = [_is_scan(page) for page in document]
            if sum(scans) > MOST_SCANNED:
                raise InputError(
                    f"{path}: more than {MOST_SCANNED} of its pages are scans; keep those of the procedure"
                )
            numbers = progress(range(len(document)), f"reading {path.name}", len(document))
            pages = [_read_page(document[i], f"{SCANNED if scans[i] else 'page'} {i + 1}", scans[i]) for i in numbers]
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower() or "security" in str(error).lower():
            raise InputError(f"{path}: this PDF is encrypted and needs a password; save a copy without one") from None
        raise InputError(f"{path}: this file is damaged, or is no PDF") from None
    return laid_out(list(_without_running_heads(pages)), is_size_known=not any(page.is_scan for page in pages))


def _is_scan(page: Any) -> bool:
    """Whether its words are in a picture, or drawn as shapes. Another program's recognition of them is not used."""
    width, height = page.get_size()
    boxes = [one.get_bounds() for one in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    is_filled = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > 0.6 * width * height
    texts = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    is_unseen = all(raw.FPDFTextObj_GetTextRenderMode(one) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for one in texts)
    if not texts:
        return next(page.get_objects(), None) is not None
    return is_filled and (is_unseen or page.get_textpage().count_chars() < FEW_LETTERS)


def _read_page(page: Any, place: str, is_scan: bool) -> _Page:
    scale = SIDE_PX / max(*page.get_size(), 1)
    for i in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation = raw.FPDFPage_GetAnnot(page, i)
        is_striking = raw.FPDFAnnot_GetSubtype(annotation) in (raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_LINE)
        raw.FPDFPage_CloseAnnot(annotation)
        if not is_striking:
            raw.FPDFPage_RemoveAnnot(page, i)  # a reader's comment
    bitmap = page.render(scale, rev_byteorder=True)
    pixels, to_pixels = np.array(bitmap.to_numpy()[..., :3]), bitmap.get_posconv(page).to_bitmap
    pixels, words = recognised(pixels) if is_scan else (pixels, [])
    image = PageImage(pixels)
    words = (
        [word if image.shows(word) else replace(word, text="") for word in words]
        if is_scan
        else list(_words(page, image, to_pixels))
    )
    placed: list[tuple[Box, list[Block]]] = [] if is_scan else list(_pictures(page, image, to_pixels, place))
    for grid in image.tables():
        texts = [[_text_within(cell, words) for cell in row] for row in grid]
        cells = [cell for row in grid for cell in row if cell.right]
        if sum(sum(map(bool, row)) > 1 for row in texts) > 1:
            words = [word for word in words if not any(cell.holds(word) for cell in cells)]
            placed.append((cells[0], list(rows_of([(place, row) for row in texts]))))
    content: list[Line | Block] = []
    for column, lines in _columns(lines_of(words, place), image):
        inside = [(box.top, block) for box, blocks in placed if column.holds(_corner(box)) for block in blocks]
        by_top: list[tuple[float, Line | Block]] = [*((line.whole.top, line) for line in lines), *inside]
        content += [one for _, one in sorted(by_top, key=lambda pair: pair[0])]
    return _Page(content, len(pixels), is_scan)


def _corner(box: Box) -> Piece:
    return Piece("", max(box.left, 0) + 5.5, max(box.top, 0) + 0.5, max(box.left, 0) + 5.5, max(box.top, 0) + 0.5)


def _text_within(cell: Box, words: list[Piece]) -> str:
    lines = [line.whole.text for line in lines_of(filter(cell.holds, words), "")]
    return re.sub(r"(?<=\w-)\n", "", "\n".join(lines)).replace("\n", " ")


def _box(bounds: tuple[float, ...], to_pixels: Callable[[float, float], tuple[int, int]]) -> Box:
    (x0, y0), (x1, y1) = to_pixels(*bounds[:2]), to_pixels(*bounds[2:])
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def _words(page: Any, image: PageImage, to_pixels: Callable[[float, float], tuple[int, int]]) -> Iterator[Piece]:
    """The words, with the text that shows. A tracked change may have a deleted number right against the new one."""
    textpage, font, colour = page.get_textpage(), create_string_buffer(200), [c_uint() for _ in range(4)]
    codes = (raw.FPDFText_GetUnicode(textpage, i) for i in range(textpage.count_chars()))
    text = "".join("-" if code in (2, 0xFFFE) else chr(min(code, 0x10FFFF)) for code in codes)

    def letter(i: int) -> tuple[Piece, object]:
        box = _box(textpage.get_charbox(i, loose=True), to_pixels)
        raw.FPDFText_GetFillColor(textpage, i, *colour)
        owner = cast(raw.FPDFText_GetTextObject(textpage, i), c_void_p).value if text[i].isdigit() else None
        return Piece(text[i], box.left, box.top, box.right, box.bottom), (tuple(one.value for one in colour), owner)

    for match in re.finditer(r"\S+", text):
        raw.FPDFText_GetFontInfo(textpage, match.start(), font, len(font), None)
        for letters in _unbroken([letter(i) for i in range(*match.span())]):
            whole = _run_of(piece for piece, _ in letters)
            runs = [_run_of(piece for piece, _ in run) for _, run in groupby(letters, lambda one: one[1])]
            shown = [run for run in runs if not run.text.isdecimal() or image.shows(run, is_boxed_exactly=True)]
            kept = "".join(run.text for run in shown) if image.shows(whole, is_boxed_exactly=True) else ""
            yield replace(whole, text=tidy(kept), is_bold=b"bold" in font.value.lower())


def _unbroken(letters: list[tuple[Piece, object]]) -> Iterator[list[tuple[Piece, object]]]:
    """No space comes after a hyphen at a line's end, nor before a footnote's number."""
    start = 0
    for i, ((last, _), (new, _)) in enumerate(pairwise(letters), 1):
        if new.top > last.middle or (new.text.isdigit() and last.bottom - new.bottom > last.size / 4):
            yield letters[start:i]
            start = i
    yield letters[start:]


def _run_of(letters: Iterable[Piece]) -> Piece:
    first, *rest = letters
    return replace(first, text="".join(one.text for one in (first, *rest)), right=[first, *rest][-1].right)


def _pictures(
    page: Any, image: PageImage, to_pixels: Callable[[float, float], tuple[int, int]], place: str
) -> Iterator[tuple[Box, list[Block]]]:
    """The pictures as they are drawn, with any arrows on them. Icons, logos and backgrounds are left out."""
    height, width = image.pixels.shape[:2]
    for one in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        box = _box(one.get_bounds(), to_pixels)
        pixels = image.pixels[
            max(0, int(box.top)) : max(0, int(box.bottom)), max(0, int(box.left)) : max(0, int(box.right))
        ]
        if (
            min(pixels.shape[:2]) > height / 25
            and box.bottom > 1.5 * MARGIN * height
            and pixels.size < 2 * height * width
        ):
            yield box, [Block("picture", "", place, image=encode_jpeg(pixels))]


def _columns(lines: list[Line], image: PageImage) -> list[tuple[Box, list[Line]]]:
    """The page as one region; or, if most of it is set in two columns, as the parts above, left, right and below."""
    height, width = image.pixels.shape[:2]
    pieces = [piece for line in lines for piece in line.pieces]
    gutter = min(np.linspace(0.42, 0.58, 17) * width, key=lambda x: sum(one.left < x < one.right for one in pieces))
    full = [one for one in pieces if one.right - one.left > 0.28 * width and not one.left < gutter < one.right]
    left, right = [one for one in full if one.right <= gutter], [one for one in full if one.left >= gutter]
    # Cells of a table are wide too, but seldom run on in small letters on both sides.
    if min(sum(one.text[:1].islower() for one in side) for side in (left, right)) < 3:
        return [(Box(0, 0, width, height), lines)]
    top, bottom = min(one.top for one in right), max(one.bottom for one in right)
    crossing = [one for one in pieces if one.left < gutter < one.right]
    if any(top < one.middle < bottom for one in crossing):
        return [(Box(0, 0, width, height), lines)]
    top = max((one.bottom for one in crossing if one.middle <= top), default=0)
    bottom = min((one.top for one in crossing if one.middle >= bottom), default=height)
    regions = [
        Box(0, 0, width, top),
        Box(0, top, gutter, bottom),
        Box(gutter, top, width, bottom),
        Box(0, bottom, width, height),
    ]
    return [(box, lines_of(filter(box.holds, pieces), lines[0].place)) for box in regions]


def _without_running_heads(pages: list[_Page]) -> Iterator[Line | Block]:
    """All that the pages hold but their numbers, and what recurs at their tops and feet."""

    def form(page: _Page, one: Line | Block) -> str:
        if isinstance(one, Block) or MARGIN < one.whole.middle / page.height < 1 - MARGIN or marker_of(one.whole.text):
            return ""
        return re.sub(r"\d+", "0", "".join(one.whole.text.lower().split()))

    spread = Counter(text for page in pages for text in {form(page, one) for one in page.content})
    last: Line | Block | None = None
    for page in pages:
        for one in page.content:
            text = form(page, one)
            if text and (spread[text] > max(1, len(pages) / 3) or word_pattern("manuals.page_number").search(text)):
                continue
            is_same_table = isinstance(last, Block) and isinstance(one, Block) and len(last.cells) == len(one.cells)
            if is_same_table and isinstance(last, Block) and isinstance(one, Block) and not one.columns:
                one = replace(one, columns=last.columns)
            last = one
            yield one
