"""Yes and no, clauses, and the router with its real embedder."""

import csv
from contextlib import closing

import pytest

from procagent_agent.routing import arbiter
from procagent_agent.routing.classifier import Classifier
from procagent_agent.routing.clauses import clauses_of
from procagent_agent.routing.intents import COMMANDS, Intent, Route, bare, examples, intent_words
from procagent_agent.routing.router import Guess, Router, settle
from procagent_agent.routing.yes_no import YesOrNo, bare_answer, yes_or_no
from procagent_runtime.models.chat.loading import open_chat
from tests.helpers.support import ROOT, json_lines, procagent


@pytest.mark.parametrize(
    ("texts", "meaning"),
    [
        (["yes", "Yes.", "Oops, yeah I did", "that\u2019s right", "Y", "yes please"], YesOrNo.YES),
        (["no", "Nope!", "no, it's fine", "that's wrong", "no no"], YesOrNo.NO),
        (["No, you're right", "no I forgot one", "Yes, that's wrong", "Yeah, don't.", "Right, hold on."], YesOrNo.BOTH),
        (
            [
                "no idea",
                "right, what comes next",
                "right leg first",
                "is that right?",
                "yes, maybe",
                "nothing fits",
                "yesterday's glue",
            ],
            None,
        ),
    ],
)
def test_yes_and_no(texts, meaning):
    assert [yes_or_no(text) for text in texts] == [meaning] * len(texts)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("No?", YesOrNo.NO), ("Um, yes please.", YesOrNo.YES), ("Yes?", None), ("Yeah, I saw that one", None)],
)
def test_a_bare_answer(text, meaning):
    assert bare_answer(text) == meaning


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Done, what's next, and how tight?", ["done", "what's next", "and how tight?"]),
        ("done what's next", ["done", "what's next"]),
        ("If it sticks, should I skip it?", ["if it sticks, should i skip it?"]),
        ("salt and pepper", ["salt and pepper"]),
    ],
)
def test_an_utterance_is_cut_into_clauses_that_can_stand_alone(text, clauses):
    assert clauses_of(text) == clauses


def test_the_classifier_is_fitted_again_when_its_examples_change(embedder, monkeypatch, tmp_path):
    monkeypatch.setattr("procagent_agent.routing.classifier.cache_dir", lambda: tmp_path)
    few = {"skip this": Intent.SKIP, "stop this": Intent.STOP, "pause this": Intent.PAUSE}
    for changed, files in (({}, 1), ({}, 1), ({"skip it": Intent.SKIP}, 2), ({"skip it": Intent.STOP}, 3)):
        Classifier(embedder, few | changed)
        assert len(list(tmp_path.rglob("*.npz"))) == files


def test_it_routes_wordings_that_it_has_not_seen(router):
    """The utterances are model-written and model-labelled."""
    with (ROOT / "tests/data/routing.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert not {bare(row["text"]) for row in rows} & set(map(bare, examples()))
    pairs = [(row["route"], router.guess(row["text"]).route()) for row in rows]
    both = sum(want == "vision" and got.vision for want, got in pairs)
    assert 2 * both / sum((want == "vision") + got.vision for want, got in pairs) > 0.9
    commands = [got.control == want for want, got in pairs if want not in ("vision", "text")]
    assert sum(commands) > 0.9 * len(commands)
    assert sum(got.intent in COMMANDS for want, got in pairs if want in ("vision", "text")) <= 3


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("Would you kindly skip over this one?", "skip"),
        ("Why don't we start the whole thing over?", "restart"),
        ("Don't stop, just pause it for a bit.", "pause"),
        ("Please do not skip this step.", None),
        ("What does it do when I say restart?", None),
        ("My neighbour said, skip this step.", None),
        ("Should I undo the last step?", None),
        ("?!", None),
    ],
)
def test_requests_are_commands_and_talk_about_commands_is_not(router, text, control):
    assert router.guess(text).route().control == control


@pytest.mark.parametrize(
    ("share", "route"), [(0.9, Route(Intent.SKIP)), (0.7, Route(Intent.SKIP, True)), (0.4, Route(Intent.ASIDE))]
)
def test_losing_progress_takes_certainty(share, route):
    rest = (1 - share) / 2
    assert Guess({Intent.SKIP: share, Intent.ASIDE: rest, Intent.LOOK: rest}).route() == route


def test_the_language_model_tips_a_close_call_and_can_do_all_the_routing(profile, embedder):
    text, tie = "What colour is this?", Guess({Intent.LOOK: 0.5, Intent.NOTES: 0.5})
    with closing(open_chat(profile.agent)) as model:
        opinion, paper = arbiter.weigh(model, text, ""), Router(embedder, learned=False)
        assert tie.doubtful and settle(tie, model, text, "").vision == (opinion[Intent.LOOK] > opinion[Intent.NOTES])
        assert paper.guess(text).doubtful and paper.guess("Skip!").route() == Route(Intent.SKIP)
        assert settle(paper.guess(text), model, text, "").intent in (
            max(opinion, key=opinion.get),
            *intent_words("routing.topics"),
        )


def test_route_gives_one_line_for_each_line_however_it_was_saved(tmp_path):
    text = "Is this leg straight?\r\n\r\nI\u2019ve done three legs\r\nundo"
    (tmp_path / "said.txt").write_bytes(text.encode("utf-16"))
    with (tmp_path / "said.txt").open("rb") as said:
        rows = json_lines("route", "lack_coffee_table", stdin=said)
    assert [row["text"] for row in rows] == text.split("\r\n")
    assert [(row["vision"], row["control"]) for row in rows] == [
        (True, None),
        (False, None),
        (False, "correct"),
        (False, "undo"),
    ]
    assert procagent("route", "no_such_task", input="").returncode == 2
