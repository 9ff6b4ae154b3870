"""The installed llama-cpp-python is the release that llama_internals.py was written for.

These tests read that module as text, so that they can say what is wrong even when it cannot be imported.
"""

import ast
from importlib import import_module, metadata

from procagent_runtime.models import llama_source
from tests.helpers.support import ROOT

MODULE = ROOT / "src/procagent_runtime/procagent_runtime/models/chat/llama_internals.py"
ADVICE = f"check {MODULE.relative_to(ROOT)} against the installed llama-cpp-python"
CHECKED_VERSION = "0.3.38"  # raise this only after that check


def attributes_of(path, *owners):
    """The attributes that a file takes from any of those expressions."""
    nodes = ast.walk(ast.parse(path.read_text()))
    return {node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) in owners}


def test_the_pinned_and_the_installed_version_are_the_checked_one():
    versions = {"pinned": llama_source.VERSION, "installed": metadata.version("llama-cpp-python")}
    assert set(versions.values()) == {CHECKED_VERSION}, f"{versions}, but {CHECKED_VERSION} was checked: {ADVICE}"


def test_every_private_name_that_is_used_exists():
    library = import_module("llama_cpp")
    converter = getattr(import_module("llama_cpp.llama_grammar"), "SchemaConverter", None)
    offered = {
        ("llama_cpp",): dir(library),
        ("mtmd_cpp",): dir(import_module("llama_cpp.mtmd_cpp")),
        ("converter", "super()"): dir(converter),
        # With no model to load, an instance's attributes are found as the names in its constructor.
        ("llama", "self._llama"): [*dir(library.Llama), *library.Llama.__init__.__code__.co_names],
        ("self._llama.context_params",): dir(library.llama_context_params),
        ("options",): dir(import_module("llama_cpp.mtmd_cpp").mtmd_context_params),
    }
    missing = []
    for owners, names in offered.items():
        used = attributes_of(MODULE, *owners)
        assert used, f"nothing is taken from {owners}; bring this test up to date"
        missing += [f"{owners[0]}.{name}" for name in sorted(used - set(names))]
    assert not missing, f"llama-cpp-python lacks {', '.join(missing)}: {ADVICE}"


def test_no_other_module_uses_the_private_api():
    public = {"Llama", "close", "detokenize", "eval", "metadata", "token_bos", "token_eos", "tokenize"}
    for path in set(ROOT.glob("src/*/procagent*/**/*.py")) - {MODULE}:
        if "llama" in (text := path.read_text()):
            private = attributes_of(path, "llama_cpp", "llama", "self._llama") - public
            private |= {name for name in ("mtmd_cpp", "llama_grammar", "llama_cpp._") if name in text}
            assert not private, f"{path} uses {sorted(private)}, which belong in {MODULE.name}"
