"""One invented work instruction, saved as people save it."""

import io

import docx
import numpy as np
import pypdfium2
from markdown_it import MarkdownIt
from PIL import Image

from .browser import chromium

TITLE = "Fit the lid of the filter housing"
SAFETY = "WARNING: Sealant irritates skin. Wear gloves. If it gets in an eye, rinse for 20 minutes."
PARTS = [["Item", "Quantity", "Bin"], ["Gasket", "1", "D7"], ["Flange nut", "6", "E3"]]
REVISIONS = [["Revision", "Date", "Change"], ["B", "2024-03-01", "Set the torque of the nuts to 40 Nm"]]
STEPS = [
    "Clean the flange with a dry cloth.",
    "Press the gasket into its groove until it lies flat, and check that it is not twisted anywhere along its length.",
    "Spread a thin bead of sealant round the rim.",
    "Lower the lid within 5 minutes of the sealant.",
    "Tighten the nuts to between 14 and 16 Nm.",
    "Wait 20 minutes.",
]
CAUTION = "CAUTION: Never stretch the gasket."  # after the second step


def markdown(steps=STEPS):
    def table(rows):
        return "\n".join("| " + " | ".join(row) + " |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))

    items = [f"{i}. {step}" + (f"\n\n   {CAUTION}" if step == STEPS[1] else "") for i, step in enumerate(steps, 1)]
    sections = {"Safety": SAFETY, "Parts": table(PARTS), "Procedure": "\n".join(items), "Revisions": table(REVISIONS)}
    return f"# {TITLE}\n\n" + "".join(f"## {name}\n\n{text}\n\n" for name, text in sections.items())


def html(text):
    style = (
        "<style>td, th {border: 1px solid; padding: 4px} table {border-collapse: collapse} body {width: 32em}</style>"
    )
    return f"<!doctype html><meta charset=utf-8>{style}{MarkdownIt('js-default', {'html': True}).render(text)}"


def plain_text():
    def table(rows):
        return [f"{a:<14}{b:<14}{c}" for a, b, c in rows]

    items = [f"{i}. {step}".replace(" that ", " that\n   ") for i, step in enumerate(STEPS, 1)]
    items.insert(2, f"   {CAUTION}")
    lines = [TITLE, "", "SAFETY", SAFETY, "", "Parts", *table(PARTS), "", "Procedure", *items, "", "Revisions"]
    return "\r\n".join([*lines, *table(REVISIONS)]).replace("that\n", "that\r\n")


def word():
    def table(rows):
        for row, cells in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
            for cell, text in zip(row.cells, cells, strict=True):
                cell.text = text

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "1. Check the revision before use."
    document.add_heading(TITLE, 0)
    document.add_heading("Safety"), document.add_paragraph(SAFETY)
    document.add_heading("Parts"), table(PARTS)
    document.add_heading("Procedure")
    for step in STEPS:
        document.add_paragraph(step, "List Number")
        if step == STEPS[1]:
            document.add_paragraph(CAUTION)
    document.add_heading("Revisions"), table(REVISIONS)
    return document


def print_to_pdf(pages):
    """Prints each path's HTML to it, on small sheets with a running head and a page number."""
    head = '<div style="font-size:9px;margin:auto">Works copy, page <span class=pageNumber></span></div>'
    with chromium() as browser:
        for path, text in pages.items():
            (page := browser.new_page()).set_content(text)
            margin = dict.fromkeys(("top", "bottom", "left", "right"), "14mm")
            options = {"display_header_footer": True, "header_template": head, "footer_template": "<i></i>"}
            page.pdf(path=path, width="180mm", height="150mm", margin=margin, print_background=True, **options)


def scan(pdf, path):
    """The pages as grey pictures, noisy and a little askew."""
    sheets, rng = [], np.random.default_rng(0)
    for page in pypdfium2.PdfDocument(pdf):
        grey = np.array(page.render(2.5).to_pil().convert("L").rotate(0.8, Image.BICUBIC, fillcolor=255))
        sheets.append(Image.fromarray((0.9 * grey + rng.normal(10, 4, grey.shape)).clip(0, 255).astype(np.uint8)))
    sheets[0].save(path, save_all=True, append_images=sheets[1:], resolution=180)
    return path


def png():
    Image.new("RGB", (200, 120), "teal").save(file := io.BytesIO(), "png")
    return file.getvalue()
