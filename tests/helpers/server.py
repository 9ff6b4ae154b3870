"""A model server that can be made to fail."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOGPROBS = {"content": [{"top_logprobs": [{"token": word, "logprob": -1.0} for word in ("Yes", "answer")]}]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(b"{}")

    def do_POST(self):
        streaming = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("stream")
        choice = {"delta": {"content": self.server.words}, "finish_reason": "stop", "logprobs": LOGPROBS}
        body = json.dumps({"choices": [self.server.choice or choice]}).encode()
        self.reply(b"data: " + body if streaming else body)

    def reply(self, body):
        if self.server.mood == "hung":
            self.server.closing.wait(10)
        if self.server.mood in ("well", "garbled"):
            with suppress(OSError):
                self.send_response(200)
                self.end_headers()
                self.wfile.write(body if self.server.mood == "well" else b"data: {\xff<html>")

    def log_message(self, *_):
        pass


@contextmanager
def moody_server():
    """Its `mood` is well, dead, hung or garbled. When well, it says its `words`, or gives its `choice`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.mood, server.words, server.choice, server.closing = "well", "It is red.", None, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
