"""The real language and vision models, in process and on a server."""

import json
from contextlib import ExitStack, closing

import llama_cpp
import pytest

from procagent_agent.routing import arbiter
from procagent_perception.verifier.vision_language import Verifier
from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.models import llama_source, store
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.models.chat.llama_internals import ImageEncoder
from procagent_runtime.models.chat.loading import open_chat
from procagent_runtime.models.chat.model import Turn
from procagent_runtime.models.chat.tile_encoder import TileEncoder
from tests.conftest import free_port, serving
from tests.helpers.support import draw


@pytest.mark.parametrize("served", [False, True])
def test_output_keeps_to_its_schema_on_both_back_ends(request, profile, served):
    url = request.getfixturevalue("llama_server") if served else ""
    schema = {
        "type": "object",
        "properties": {"zq": {"enum": ['ü"x', "xq"]}, "n": {"type": "boolean"}},
        "required": ["zq", "n"],
    }
    with closing(open_chat(profile.verifier.model_copy(update={"url": url}))) as model:
        reply = json.loads(
            "".join(model.stream([Turn("user", "Hello.")], 60, schema=schema | {"additionalProperties": False}))
        )
    assert list(reply) == ["zq", "n"] and reply["zq"] in ('ü"x', "xq") and isinstance(reply["n"], bool)


@pytest.mark.parametrize("stock", [False, True])
def test_one_image_is_one_tile_and_a_second_question_does_not_encode_it_again(profile, monkeypatch, stock):
    encoded = []
    for encoder in (ImageEncoder, TileEncoder):
        monkeypatch.setattr(encoder, "encode", lambda *args, encode=encoder.encode: encoded.append(1) or encode(*args))
    with closing(Verifier(profile.verifier.with_stock_encoder() if stock else profile.verifier)) as verifier:
        texts = ("a circle", "<__media__><image>", "a circle")
        first, _, again = (verifier.verify([draw("disc") + noise] * 3, text) for noise, text in enumerate(texts))
    assert len(encoded) == 1 and again == pytest.approx(first, abs=0.05)


@pytest.mark.parametrize("served", [False, True])
def test_the_language_model_streams_and_chooses_on_both_back_ends(profile, served):
    ask = [Turn("system", "Be brief."), Turn("user", "Note: the kettle is blue. What colour is the kettle?")]
    with ExitStack() as stack:
        url = stack.enter_context(serving(profile.agent.model)) if served else ""
        model = stack.enter_context(closing(open_chat(profile.agent.model_copy(update={"url": url}))))
        pieces = list(model.stream(ask, 12))
        assert len(pieces) > 1 and "blue" in "".join(pieces)
        assert sum(arbiter.weigh(model, "What colour is this?", "").values()) == pytest.approx(1)
        # Its context was parked for the routing, and has come back whole.
        assert list(model.stream(ask, 12)) == pieces
        with pytest.raises(ModelError):
            list(model.stream(ask, 12, wanted=lambda: False))


def test_a_primed_prompt_is_read_once_and_again_only_if_its_file_is_damaged(profile, tmp_path, monkeypatch):
    monkeypatch.setenv("PROCAGENT_MODELS", str(store.folder_of(profile.agent.model).parent))
    monkeypatch.setenv("PROCAGENT_CACHE", str(tmp_path))
    system, read, evaluate = Turn("system", "The kettle is blue. Be brief."), [], llama_cpp.Llama.eval
    monkeypatch.setattr(llama_cpp.Llama, "eval", lambda llama, tokens: read.extend(tokens) or evaluate(llama, tokens))

    def tokens_read():
        with closing(open_chat(profile.agent)) as model:
            read.clear()
            model.prime([system, Turn("user", "")])
            count = len(read)
            assert "blue" in "".join(model.stream([system, Turn("user", "What colour is the kettle?")], 8))
        return count

    whole = tokens_read()
    assert whole > 15 and tokens_read() == 1
    [saved] = tmp_path.glob("prompts/*")
    data = saved.read_bytes()
    for damaged in (data[:-1000], data[:2000] + bytes(1000) + data[3000:]):
        saved.write_bytes(damaged)
        assert (tokens_read(), tokens_read()) == (whole, 1)
    # As if a sliding window had been written over.
    monkeypatch.setattr(llama_cpp, "llama_model_n_swa", lambda _: 4)
    monkeypatch.setattr(llama_cpp, "llama_memory_seq_pos_min", lambda *_: whole - 3)
    assert tokens_read() == whole


def test_a_real_server_keeps_the_reasoning_of_gpt_oss_out_of_the_answer(profile):
    """The server has gpt-oss's template and parser. A grammar makes the small model reply in gpt-oss's format."""
    thought = "<|channel|>analysis<|message|>They ask about the leg, so let me think it through with care.<|end|>"
    reply = f"{thought}<|start|>assistant<|channel|>final<|message|>Turn it clockwise."
    template = llama_source.fetch() / llama_source.LLAMA_CPP / "models/templates/openai-gpt-oss-120b.jinja"
    turns, spec = [Turn("user", "Which way?")], load_model_spec("gpt-oss-20b")
    with serving(profile.agent.model, "--chat-template-file", template, "--grammar", f'root ::= "{reply}"') as url:
        model = open_chat(profile.agent.model_copy(update={"url": url, "model": spec}))
        assert "".join(model.stream(turns, 24)) == "Turn it clockwise."
        hurried = spec.model_copy(update={"gguf": spec.gguf.model_copy(update={"reasoning_tokens": 12})})
        with pytest.raises(ModelError, match="cut off before it answered"):
            list(open_chat(profile.agent.model_copy(update={"url": url, "model": hurried})).stream(turns, 8))
        # For a choice the server sets its own grammar, under which this model reasons without end.
        with pytest.raises(ModelError, match="cut off before it answered"):
            open_chat(profile.agent.model_copy(update={"url": url, "model": hurried})).choose(turns, ("yes", "no"))
    vocabulary = llama_cpp.Llama(
        str(store.ensure(profile.agent.model) / profile.agent.model.gguf.weights), vocab_only=True
    )
    with closing(vocabulary):
        [final] = vocabulary.tokenize(b"final", add_bos=False)
    with serving(profile.agent.model, "--chat-template-file", template, "--logit-bias", f"{final}+50") as url:
        model = open_chat(profile.agent.model_copy(update={"url": url, "model": spec}))
        assert sorted(model.choose(turns, ("look", "answer"))) == [0, 1]


@pytest.mark.parametrize(("change", "cause"), [({"deadline_s": 1e-6}, "took more than"), ({"context": 256}, "context")])
def test_a_model_call_is_bounded(profile, change, cause):
    with closing(open_chat(profile.agent.model_copy(update=change))) as model, pytest.raises(ModelError, match=cause):
        list(model.stream([Turn("user", "word " * 300)], 10))


def test_a_missing_server_is_one_message(profile):
    with pytest.raises(InputError, match="start llama-server"):
        open_chat(profile.verifier.model_copy(update={"url": f"http://127.0.0.1:{free_port()}"}))


def test_a_damaged_model_is_named(profile, tmp_path, monkeypatch):
    monkeypatch.setenv("PROCAGENT_MODELS", str(tmp_path))
    store.folder_of(profile.agent.model).mkdir()
    (store.folder_of(profile.agent.model) / profile.agent.model.gguf.weights).write_text("cut short")
    with pytest.raises(InputError, match="cannot load this model"):
        open_chat(profile.agent)
