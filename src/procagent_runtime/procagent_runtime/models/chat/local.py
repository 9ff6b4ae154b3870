"""The chat back end that runs a GGUF model in this process, with llama-cpp-python."""

import codecs
import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, nullcontext

import llama_cpp
import numpy as np
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from procagent_runtime.errors import ModelError
from procagent_runtime.models.hardware import CPU, GPU, is_out_of_memory, out_of_memory, warn_of_cpu
from procagent_runtime.models.profiles import ChatSettings
from procagent_runtime.models.store import ensure, not_loaded

from .decoding import next_token
from .llama_internals import IMAGE_MARKER, Context, GrammarSampler, supports_gpu, take_errors
from .model import Schema, Turn, Wanted, always
from .projector import ImagePiece, Piece, Projector
from .snapshots import Snapshot, SnapshotFile

BATCH_TOKENS = {CPU: 48, GPU: 512}  # a call can be given up between batches, but small ones leave a GPU idle
PARKED_CONVERSATIONS = 2


class LocalChat:
    """A `ChatModel` in this process. It evaluates only the part of a prompt that differs from the last one."""

    def __init__(self, settings: ChatSettings) -> None:
        gguf, folder = settings.model.gguf, ensure(settings.model)
        assert gguf is not None
        self._settings, self._reply_prefix = settings, gguf.reply_prefix
        self._image_px = gguf.image_px
        self.device = GPU if supports_gpu() else CPU
        if self.device == CPU:
            warn_of_cpu(settings.model.name, "llama.cpp finds no CUDA; install nvcc, and run `make setup` again")
        self._projector: Projector | None = None
        take_errors()
        try:
            self._llama = llama_cpp.Llama(
                str(folder / gguf.weights),
                n_ctx=settings.context,
                n_threads=settings.threads,
                n_threads_batch=settings.threads,
                n_gpu_layers=-1,
                flash_attn=self.device == GPU,
                verbose=False,
            )
            if gguf.projector:
                one_tile, int8 = bool(gguf.tile_px), gguf.int8_encoder and self.device == CPU
                self._projector = Projector(folder / gguf.projector, self._llama, settings.threads, one_tile, int8)
        except (ValueError, MemoryError) as error:
            raise not_loaded(settings.model, take_errors() or error) from None
        self._context = Context(self._llama)
        eos, bos = (self._text_of(token) for token in (self._llama.token_eos(), self._llama.token_bos()))
        self._format = Jinja2ChatFormatter(self._llama.metadata["tokenizer.chat_template"], eos, bos)
        self._held: list[Piece] = []  # what the context has read
        self._conversation = ""
        self._parked: dict[str, Snapshot] = {}

    def stream(
        self, turns: Sequence[Turn], max_tokens: int, wanted: Wanted = always, schema: Schema | None = None
    ) -> Iterator[str]:
        self._read_prompt(turns, max_tokens, wanted)
        decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        with closing(GrammarSampler(self._llama, schema)) if schema else nullcontext() as grammar:
            for _ in range(max_tokens):
                token = next_token(self._context.logits(), grammar)
                if self._context.ends_reply(token):
                    return
                yield decoder.decode(self._llama.detokenize([token]))
                self._feed([token])

    def choose(self, turns: Sequence[Turn], options: Sequence[str]) -> list[float]:
        self._read_prompt(turns, 0, always)
        logits = self._context.logits().astype(np.float64)
        totals = np.array([np.logaddexp.reduce(logits[self._first_tokens(word)]) for word in options])
        return [float(p) for p in np.exp(totals - np.logaddexp.reduce(totals))]

    def prime(self, turns: Sequence[Turn]) -> None:
        self._switch_to(turns)
        file = SnapshotFile(self._context, turns[0].text)
        if not self._held and (snapshot := file.read()):
            self._held = snapshot.restore(self._context)
        before = list(self._held)
        self._read_prompt(turns, 0, always)
        if self._held != before:
            file.write(Snapshot.of(self._context, self._held))

    def close(self) -> None:
        if self._projector:
            self._projector.close()
        self._llama.close()

    def _read_prompt(self, turns: Sequence[Turn], spare_tokens: int, wanted: Wanted) -> None:
        self._deadline, self._wanted = time.monotonic() + self._settings.deadline_s, wanted
        self._switch_to(turns)
        messages = [{"role": turn.role, "content": IMAGE_MARKER * len(turn.images) + turn.plain_text} for turn in turns]
        formatted = self._format(messages=messages, reasoning_effort="low").prompt
        first, *texts = (formatted + self._reply_prefix).split(IMAGE_MARKER)
        with ExitStack() as stack:
            prompt: list[Piece] = [*self._tokens(first)]
            for image, text in zip(
                (image for turn in turns for image in turn.images_within(self._image_px)), texts, strict=True
            ):
                if self._projector is None:
                    raise ModelError(f"{self._settings.model.name} cannot see images")
                prompt += [*stack.enter_context(self._projector.pieces(image)), *self._tokens(text)]
            size = sum(1 if isinstance(piece, int) else piece.chunk.tokens for piece in prompt) + spare_tokens
            if size > self._settings.context:
                raise ModelError(f"the prompt needs {size} tokens; the profile's context is {self._settings.context}")
            # The last token is always evaluated again, because its logits are not kept.
            same = itertools.takewhile(lambda pair: pair[0] == pair[1], zip(self._held, prompt[:-1], strict=False))
            self._keep(len(list(same)))
            self._feed(prompt[len(self._held) :])

    def _keep(self, count: int) -> None:
        """Cuts the context back to its first `count` pieces, or to none if the model cannot go back that far."""
        self._held = self._held[:count]
        if not self._context.rewind(
            sum(1 if isinstance(piece, int) else piece.chunk.positions for piece in self._held)
        ):
            self._keep(0)

    def _feed(self, pieces: Sequence[Piece]) -> None:
        for is_text, group in itertools.groupby(pieces, lambda piece: isinstance(piece, int)):
            while batch := list(itertools.islice(group, BATCH_TOKENS[self.device] if is_text else 1)):
                if not self._wanted():
                    raise ModelError("the answer is no longer wanted")
                if time.monotonic() > self._deadline:
                    raise ModelError(f"{self._settings.model.name} took more than {self._settings.deadline_s:g} s")
                self._evaluate(batch)
                self._held += batch

    def _evaluate(self, batch: list[Piece]) -> None:
        try:
            if self._projector and isinstance(batch[0], ImagePiece):
                self._projector.evaluate(batch[0])
            else:
                self._llama.eval(batch)
        except (RuntimeError, ModelError) as error:
            if is_out_of_memory(logged := take_errors()):
                raise ModelError(out_of_memory(f"running {self._settings.model.name}", logged)) from None
            raise ModelError(f"{self._settings.model.name} failed: {error}") from None

    def _switch_to(self, turns: Sequence[Turn]) -> None:
        """Parks the context of one system prompt while another is in use, so that neither is read twice."""
        conversation = turns[0].text if turns[0].role == "system" else ""
        if conversation == self._conversation:
            return
        wanted = self._parked.pop(conversation, None)
        if self._held:
            self._parked[self._conversation] = Snapshot.of(self._context, self._held)
            self._parked = dict(list(self._parked.items())[-PARKED_CONVERSATIONS:])
        self._conversation = conversation
        self._keep(0)
        if wanted:
            self._held = wanted.restore(self._context)

    def _tokens(self, text: str) -> list[int]:
        return list(self._llama.tokenize(text.encode(errors="replace"), add_bos=False, special=True))

    def _first_tokens(self, word: str) -> list[int]:
        spellings = (space + form for form in (word.capitalize(), word.lower(), word) for space in ("", " "))
        return sorted({self._tokens(spelling)[0] for spelling in spellings})

    def _text_of(self, token: int) -> str:
        return "" if token < 0 else str(self._llama.detokenize([token], special=True).decode())
