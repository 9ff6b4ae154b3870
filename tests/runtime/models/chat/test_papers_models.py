"""The `jetson` profile's agent and verifier in llama.cpp, as miniatures."""

from contextlib import closing

import llama_cpp
import numpy as np
import pytest

from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import Turn
from procagent_runtime.models.profiles import load_profile
from tests.helpers.miniature_models import write_gpt_oss, write_qwen_vl

OPTIONS = ("a", "b", "c")


@pytest.fixture
def jetson(tmp_path, monkeypatch):
    monkeypatch.setenv("PROCAGENT_MODELS", str(tmp_path))
    monkeypatch.setattr("procagent_runtime.models.chat.snapshots.cache_dir", lambda: tmp_path)
    profile = load_profile("jetson")
    patient = {"threads": 1, "deadline_s": 300}
    return profile.model_copy(
        update={role: getattr(profile, role).model_copy(update=patient) for role in ("agent", "verifier")}
    )


def test_gpt_oss_reads_a_prompt_that_is_longer_than_its_window_once(jetson, monkeypatch):
    write_gpt_oss(jetson.agent.model)
    read, evaluate = [], llama_cpp.Llama.eval
    monkeypatch.setattr(llama_cpp.Llama, "eval", lambda llama, tokens: read.extend(tokens) or evaluate(llama, tokens))
    system, question = Turn("system", "The kettle is blue. " * 20), Turn("user", "Which?")
    with closing(open_chat(jetson.agent)) as model:
        from_the_top = model.choose([system, question], OPTIONS)
        model.prime([system, Turn("user", "")])
    assert len(read) > 600
    with closing(open_chat(jetson.agent)) as model:
        read.clear()
        model.prime([system, Turn("user", "")])
        from_the_file = model.choose([system, question], OPTIONS)
        assert len(read) < 40
        other = model.choose([Turn("system", "Be brief."), question], OPTIONS)
        read.clear()
        model.choose([system, Turn("user", "Why?")], OPTIONS)
        from_parking = model.choose([system, question], OPTIONS)
        assert len(read) < 80
    assert from_the_file == pytest.approx(from_the_top, abs=1e-3) == from_parking
    assert other != pytest.approx(from_the_top, abs=1e-3)


@pytest.mark.parametrize("marker", ["<|end|>", "<|return|>", "<|channel|>"])
def test_no_marker_of_gpt_oss_reaches_the_speech(jetson, marker):
    write_gpt_oss(jetson.agent.model, always_says=marker)
    with closing(open_chat(jetson.agent)) as model:
        assert list(model.stream([Turn("user", "Hello.")], 5)) == []


def test_qwen_takes_three_large_pictures_and_keeps_its_positions_for_a_second_question(jetson):
    write_qwen_vl(jetson.verifier.model)
    pictures = tuple(np.random.default_rng(0).integers(0, 256, (3, 1080, 1920, 3), np.uint8))
    with closing(open_chat(jetson.verifier)) as model:
        first = model.choose([Turn("user", "Is it on?", pictures)], OPTIONS)
        model.choose([Turn("user", "Which?", pictures)], OPTIONS)
        again = model.choose([Turn("user", "Is it on?", pictures)], OPTIONS)
        darker = model.choose([Turn("user", "Is it on?", (pictures[0] // 4,))], OPTIONS)
    assert again == pytest.approx(first, abs=1e-3) != darker
