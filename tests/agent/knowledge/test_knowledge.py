"""Retrieval with the real embedder, and what of a model's answer may be spoken."""

import pypdf
import pytest

from procagent_agent.dialogue.effects import Query
from procagent_agent.dialogue.session_summary import SessionSummary
from procagent_agent.knowledge.answering import from_picture, unknown
from procagent_agent.knowledge.knowledge_base import KnowledgeBase
from procagent_agent.knowledge.notes import read_notes
from procagent_agent.knowledge.quoting import from_notes
from procagent_agent.routing.intents import Intent
from tests.agent.dialogue.test_truthfulness import ORDER, TASK, at

TWO_LEGS = SessionSummary.of(at(*ORDER[:4], hand=True))
NOTES = """# Care

Wipe the top with a **damp cloth**.
Never use bleach.

## Load
- The top holds at most 20 kg.
- See [the maker's page](https://example.org/load).
"""


def write_pdf(path, text):
    writer = pypdf.PdfWriter()
    page, names = writer.add_blank_page(600, 200), pypdf.generic
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = names.DictionaryObject({names.NameObject(k): names.NameObject(v) for k, v in font.items()})
    fonts = names.DictionaryObject({names.NameObject("/F"): font})
    page[names.NameObject("/Resources")] = names.DictionaryObject({names.NameObject("/Font"): fonts})
    content = names.ContentStream(None, writer)
    content.set_data(f"BT /F 12 Tf 20 100 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    writer.write(path)
    return path


@pytest.fixture(scope="module")
def knowledge(embedder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    (folder / "notes.md").write_text(NOTES)
    write_pdf(folder / "manual.pdf", "The guarantee lasts for five years from the day of purchase.")
    write_pdf(folder / "scan.pdf", "")
    (folder / "torn.pdf").write_bytes((folder / "manual.pdf").read_bytes()[:100])
    return KnowledgeBase(embedder, TASK.procedure, sorted(folder.iterdir()))


def answer(knowledge, question):
    return " ".join(sentence.text for sentence in from_notes(Query(question, Intent.NOTES, TWO_LEGS), knowledge))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_notes_are_cut_into_passages_under_their_headings(tmp_path, encoding, newline):
    (tmp_path / "a.md").write_bytes(NOTES.replace("\n", newline).encode(encoding))
    assert [f"{one.heading}: {one.text}" for one in read_notes(tmp_path / "a.md")] == [
        "Care: Wipe the top with a damp cloth. Never use bleach.",
        "Load: The top holds at most 20 kg.",
        "Load: See the maker's page.",
    ]


def test_a_manual_that_cannot_be_used_is_named_with_its_cause(knowledge):
    scan, torn = knowledge.problems
    assert scan.startswith("scan.pdf: this file has no text") and torn.startswith("torn.pdf: this file is damaged")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Which way do I turn it?", "clockwise"),
        ("How do I know when it's done?", "no gap under it"),
        ("What should I watch out for?", "crosses the thread"),
        ("How do I attach the shelf?", "Slide the shelf"),
        ("How much weight can the top hold?", "20 kg"),
        ("How long is the guarantee?", "five years"),
    ],
)
def test_the_passage_that_holds_the_fact_is_read_out(knowledge, question, words):
    assert words in answer(knowledge, question)


@pytest.mark.parametrize(
    "question",
    ["What is the capital of Peru?", "Can I use a drill?", "How tall is the table?", "What colour is the shelf?"],
)
def test_what_the_notes_do_not_say_is_not_known(knowledge, question):
    assert answer(knowledge, question) == unknown().text


def test_how_to_do_a_later_step_comes_with_what_must_be_done_first(knowledge):
    said = answer(knowledge, "How do I attach the shelf?")
    assert said.startswith("Slide the shelf") and "Before you attach the shelf, you still need to finish" in said


@pytest.mark.parametrize(
    ("seen", "spoken"),
    [
        ("There are four legs on the floor.", True),
        ("Two legs are attached.", True),
        ("Two legs are missing.", True),
        ("Four legs are attached.", False),
        ("All the legs are attached.", False),
        ("The shelf is attached.", False),
        ("The shelf is on the floor.", True),
        ("All four legs are on the table.", False),
        ("The table is fully assembled.", False),
        ("Attach the shelf to the table.", False),
        ("Yes.", False),
        ("You should attach the shelf.", False),
    ],
)
def test_what_is_said_of_a_picture_may_not_contradict_the_count(seen, spoken):
    [said] = from_picture("Is the shelf attached?", seen, TWO_LEGS, inspecting=False, trust=1)
    assert said.text == (seen if spoken else "I cannot tell that from the picture.")


def test_an_untrusted_judgement_comes_with_what_to_check():
    verdict, advice = from_picture("Is it straight?", "Yes.", TWO_LEGS, inspecting=True, trust=0.2)
    assert verdict.text == "Yes. I cannot be sure from the picture."
    assert advice.text.startswith("Check that the leg has no gap")
    assert [said.text for said in from_picture("Is it straight?", "Yes.", TWO_LEGS, inspecting=True, trust=0.9)] == [
        "Yes."
    ]
