"""Reading documents: what is never used, and what is refused."""

import zipfile

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from procagent_runtime.errors import InputError
from procagent_runtime.manuals.reading import read_manual
from tests.helpers import documents

WITHDRAWN = """<style>.old {text-decoration: line-through} @media screen {#gone {display: none}}</style>
<p>Tighten it to <span class=old>42 Nm</span> <s>41</s>24 Nm. <!-- 43 Nm --><span id=gone>44 Nm</span>
<span style="color: #fff">45 Nm</span> <span hidden>46 Nm</span>
<del>47\x0b Nm</del> <font color=white>48 Nm</font></p>"""


def text_of(path):
    return " ".join(block.text for block in read_manual(path))


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.pdf"])
def test_hidden_struck_and_commented_text_is_not_read(tmp_path, name):
    path = tmp_path / name
    documents.print_to_pdf({path: WITHDRAWN.replace("screen", "all")}) if name == "a.pdf" else path.write_text(
        WITHDRAWN
    )
    assert text_of(path) == "Tighten it to 24 Nm."


def test_nor_is_it_in_word_whose_tracked_changes_are_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Tighten it to ")
    for number, effect in enumerate(("hidden", "strike", "double_strike"), 41):
        setattr(paragraph.add_run(f"{number} Nm ").font, effect, True)
    for tag, inner, text in (("del", "delText", "44 Nm"), ("moveFrom", "t", "45 Nm"), ("ins", "t", "24 Nm.")):
        paragraph._p.append(parse_xml(f"<w:{tag} {nsdecls('w')}><w:r><w:{inner}>{text}</w:{inner}></w:r></w:{tag}>"))
    document.add_comment(paragraph.runs[0], "Was 46 Nm")
    document.save(tmp_path / "a.docx")
    assert text_of(tmp_path / "a.docx") == "Tighten it to 24 Nm."


def test_a_picture_comes_only_from_the_documents_own_folder(tmp_path):
    (folder := tmp_path / "doc").mkdir()
    for path in (folder / "my lid.png", tmp_path / "private.png"):
        path.write_bytes(documents.png())
    (folder / "a.md").write_text("Fit it. ![](my%20lid.png) ![](../private.png) ![](http://127.0.0.1:9/lid.png)")
    assert [bool(block.image) for block in read_manual(folder / "a.md")[1:]] == [True, False, False]


def test_two_columns_are_read_one_after_the_other(tmp_path):
    steps = [
        f"Fit bracket {name} to the frame with two screws, and check that it sits square to the rail."
        for name in "ABCDEF"
    ]
    page = f"<h1>Brackets</h1><ol style='columns: 2; gap: 4em'>{''.join(f'<li>{step}' for step in steps)}</ol>"
    documents.print_to_pdf({tmp_path / "a.pdf": page})
    assert [block.text for block in read_manual(tmp_path / "a.pdf") if block.kind == "item"] == steps


def pdf(path, pages=1, password=""):
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    if password:
        writer.encrypt(password)
    writer.write(path)


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(60_000_000))


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.md", lambda path: path.write_text(" \n"), "is empty"),
        ("a.html", lambda path: path.write_text("<!-- nothing -->"), "no text"),
        ("a.txt", lambda path: path.write_bytes(bytes(9)), "not a text file"),
        ("a.pdf", lambda path: pdf(path, password="secret"), "needs a password"),
        ("a.pdf", lambda path: pdf(path, pages=1001), "more than 1000 pages"),
        ("a.pdf", lambda path: path.write_text("%PDF-1.7 torn"), "damaged"),
        ("a.docx", lambda path: path.write_text("words"), "damaged"),
        (
            "a.docx",
            lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")),
            "encrypted",
        ),
        ("a.docx", bomb, "unpacked"),
        ("a.odt", lambda path: path.write_text("words"), "save it as DOCX"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_manual(tmp_path / name)
