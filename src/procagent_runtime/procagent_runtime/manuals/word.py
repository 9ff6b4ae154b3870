"""Blocks from a Word file, with its tracked changes accepted and without its hidden text."""

import io
import zipfile
from pathlib import Path
from typing import Any

import mammoth
from lxml import etree

from procagent_runtime.errors import InputError

from .blocks import Block
from .markup import converted_blocks

LARGEST_UNPACKED, LARGEST_PART = 500_000_000, 50_000_000
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SWITCHED_ON = "[not(@w:val='0' or @w:val='false' or @w:val='off')]"
HIDING = f"w:rPr[(w:vanish|w:strike|w:dstrike){SWITCHED_ON}]"
ON_WHITE = "not(ancestor::w:tc or ../w:pPr/w:shd or ../w:pPr/w:pStyle or w:rPr/w:shd or w:rPr/w:highlight)"
STYLE_MAP = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        "p[style-name^='toc'] => !",
        *(f"p[style-name='heading {level}'] => h{level + 1}:fresh" for level in range(1, 6)),
    ]
)


def word_blocks(data: bytes, path: Path) -> list[Block]:
    if data.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(f"{path}: this file is encrypted; save a copy without a password")
        raise InputError(f"{path}: this is Word's old format; save it as .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive, path)
            html = mammoth.convert_to_html(_as_shown(archive), style_map=STYLE_MAP, external_file_access=False).value
    except InputError:
        raise
    except Exception:  # a damaged file fails anywhere in the parsers
        raise InputError(f"{path}: this file is damaged, or is no Word document") from None
    return converted_blocks(html)


def _check_size(archive: zipfile.ZipFile, path: Path) -> None:
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
        raise InputError(f"{path}: unpacked, this file is larger than {LARGEST_UNPACKED:,} bytes")
    if sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels"))) > LARGEST_PART:
        raise InputError(f"{path}: unpacked, its text is larger than {LARGEST_PART:,} bytes")


def _as_shown(archive: zipfile.ZipFile) -> io.BytesIO:
    """A copy of the file. Mammoth leaves out deletions and comments by itself, but not what this does."""
    parser, names = etree.XMLParser(resolve_entities=False), archive.namelist()
    styles = etree.fromstring(archive.read("word/styles.xml") if "word/styles.xml" in names else b"<none/>", parser)
    hiding_styles = set(_find(styles, f"//w:style[{HIDING}]/@w:styleId"))
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as shown:
        for name in names:
            data = archive.read(name)
            if name.startswith(("word/document", "word/footnotes", "word/endnotes")) and name.endswith(".xml"):
                data = etree.tostring(_without_hidden(etree.fromstring(data, parser), hiding_styles))
            shown.writestr(name, data)
    return copy


def _without_hidden(root: Any, hiding_styles: set[str]) -> Any:
    hidden = _find(root, f"//w:r[{HIDING}] | //w:moveFrom | //w:tr[w:trPr/w:del]")
    hidden += _find(root, f"//w:r[w:rPr/w:color/@w:val='FFFFFF' and {ON_WHITE}]")
    styled = _find(root, "//w:r/w:rPr/w:rStyle | //w:p/w:pPr/w:pStyle")
    hidden += [one.getparent().getparent() for one in styled if one.get(f"{{{W}}}val") in hiding_styles]
    for element in hidden:
        if (parent := element.getparent()) is not None:
            parent.remove(element)
    etree.strip_tags(root, f"{{{W}}}moveTo")
    return root


def _find(root: Any, path: str) -> list[Any]:
    return list(root.xpath(path, namespaces={"w": W}))
