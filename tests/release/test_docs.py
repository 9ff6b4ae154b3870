"""The docs point only at pages, headings and files that exist, and so does the code that names a page."""

import re
from pathlib import Path

import pytest

from tests.helpers.support import ROOT

DOCS = ROOT / "docs"
INDEX = DOCS / "README.md"
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(DOCS.rglob("*.md"))]
PACKAGES = sorted(path.parent for path in ROOT.glob("src/*/procagent*/__init__.py"))
TOP_FOLDERS = ("src", "config", "tests", "tools", "launch")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    """A page without its code blocks, in which `#` starts a comment and not a heading."""
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_module(name):
    parts = name.split(".")
    paths = [folder.joinpath(*parts) for folder in (ROOT, ROOT / "src" / parts[0])]
    return any(path.is_dir() or path.with_suffix(".py").is_file() for path in paths)


@each_page
def test_every_link_and_anchor_resolves(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_page_is_in_the_index():
    listed = {path for path, _ in links(INDEX)}
    assert {page.resolve() for page in DOCS.rglob("*.md") if page != INDEX} - listed == set()


@each_page
def test_every_path_from_the_repositorys_root_exists(page):
    named = re.findall(rf"(?<![\w/.-])(?:{'|'.join(TOP_FOLDERS)})/[\w/.-]*\w", page.read_text("utf-8"))
    assert [path for path in named if "NAME" not in path and not (ROOT / path).exists()] == []


@each_page
def test_every_source_file_and_module_exists(page):
    """A file may be named by the end of its path, as in `engine/undo.py`."""
    sources = [
        path for folder in (*PACKAGES, ROOT / "tests", ROOT / "tools", ROOT / "launch") for path in folder.rglob("*.py")
    ]
    files = [name for name in re.findall(r"`([\w/.]+\.py)`", prose(page)) if not name.startswith("torch/")]
    modules = re.findall(r"(?:-m |`)((?:tools|procagent_[a-z]+)(?:\.\w+)+)", page.read_text("utf-8"))
    missing = [name for name in files if not any(path.match(name) for path in sources)]
    missing += [name for name in modules if not is_module(name)]
    assert [name for name in missing if "NAME" not in name] == []


def test_every_page_that_the_code_names_exists():
    suffixes = {".py", ".yaml", ".md", ".xml", ".service", ".msg", ".srv", ".action", ".js"}
    files = [path for folder in TOP_FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in suffixes]
    named = {
        (Path(name), path.relative_to(ROOT))
        for path in (*files, ROOT / "Makefile", ROOT / "pyproject.toml")
        for name in re.findall(r"(?<![\w/])docs/[\w/-]+\.(?:md|svg)", path.read_text("utf-8", errors="replace"))
    }
    assert named
    assert {(name, path) for name, path in named if not (ROOT / name).exists()} == set()
