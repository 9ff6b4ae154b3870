"""A model server that talks nonsense, and a download that is cut off."""

import io
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from procagent_runtime.errors import InputError, ModelError
from procagent_runtime.models import store
from procagent_runtime.models.catalog import load_model_spec
from procagent_runtime.models.chat.model import Turn
from procagent_runtime.models.chat.server import ServerChat
from tests.helpers.server import moody_server


@pytest.mark.parametrize(
    "choice",
    [
        {"delta": "text", "logprobs": {"content": [{"top_logprobs": [{"token": 1, "logprob": 0}]}]}},
        {"delta": {"content": []}, "logprobs": {"content": [{"top_logprobs": [{"token": "Yes", "logprob": 1e9}]}]}},
        {"logprobs": {"content": [{"top_logprobs": [{"token": "Yes", "logprob": float("nan")}]}]}},
    ],
)
def test_a_servers_nonsense_is_a_model_error(profile, choice):
    with moody_server() as server:
        model, server.choice = ServerChat(profile.agent.model_copy(update={"url": server.url})), choice
        with pytest.raises(ModelError):
            model.choose([Turn("user", "?")], ["Yes", "No"])
        with pytest.raises(ModelError):
            list(model.stream([Turn("user", "?")], 5))


def test_a_download_that_is_cut_off_leaves_no_model_and_two_at_once_fetch_it_once(tmp_path, monkeypatch):
    spec, archive, requests = load_model_spec("vosk-small-en"), io.BytesIO(), []
    with zipfile.ZipFile(archive, "w") as packed:
        for name in spec.files:
            packed.writestr(f"model/{name}", name)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(archive.getvalue())))
            self.end_headers()
            self.wfile.write(archive.getvalue()[: 50 if len(requests) == 1 else None])

    monkeypatch.setenv("PROCAGENT_MODELS", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        spec = spec.model_copy(update={"url": f"http://127.0.0.1:{server.server_port}/model.zip"})
        with pytest.raises(InputError, match="cannot be downloaded"):
            store.ensure(spec)
        assert not store.is_ready(spec)
        folders = set(ThreadPoolExecutor(2).map(store.ensure, [spec, spec]))
        server.shutdown()
    assert len(requests) == 2 and [(folder / spec.files[0]).read_text() for folder in folders] == [spec.files[0]]
