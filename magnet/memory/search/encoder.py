"""Turn short texts into vectors whose dot product says how alike they are."""

from __future__ import annotations

import os
import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from magnet.device.errors import Fault, InputError

Vectors = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_TOKENS = 128
NGRAM_WIDTH = 256
NGRAM_SHARE = 0.25
# The default model knows English, and scores unrelated Chinese sentences 0.6.
NGRAM_SHARE_OF_OTHER_SCRIPTS = 0.8


class Encoder(Protocol):
    @property
    def name(self) -> str:
        """Vectors may be compared only if their encoders have the same name."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text."""


class NgramEncoder:
    """Spelling alone: hashed pieces of words, in any script, with no model."""

    name = f"ngrams-{NGRAM_WIDTH}"

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = np.zeros((len(texts), NGRAM_WIDTH), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for piece in _pieces(text):
                code = zlib.crc32(piece.encode(errors="replace"))
                row[code % NGRAM_WIDTH] += 1 if code >> 31 else -1
        rows[~rows.any(axis=1), 0] = 1
        return _unit(rows)


class SentenceEncoder:
    """Meaning from an ONNX sentence model, joined with spelling. Loads on first use.

    `source` is a folder or the name of a model on the Hugging Face hub.
    """

    def __init__(self, source: str = DEFAULT_MODEL) -> None:
        self.source = source

    @cached_property
    def name(self) -> str:
        return f"{Path(self.source).name}+{NgramEncoder.name}"

    def encode(self, texts: Sequence[str]) -> Vectors:
        # One at a time: a quantised model's answer depends on what else is in the batch.
        meaning = np.stack([self._meaning(text) for text in texts or [""]])[: len(texts)]
        share = np.array([_ngram_share(text) for text in texts], np.float32)[:, None]
        spelling = NgramEncoder().encode(texts)
        return np.hstack([_unit(meaning) * np.sqrt(1 - share), spelling * np.sqrt(share)])

    def _meaning(self, text: str) -> Vectors:
        tokenizer, session = self._model
        ids = np.array([tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = session.run(None, {slot.name: feed[slot.name] for slot in session.get_inputs()})
        return np.asarray(tokens[0][0].mean(axis=0), np.float32)

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        # Read on import. Without it, disabling events below still leaves the uploader running.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        vocabulary, weights = _file(self.source, ["tokenizer.json"]), _file(self.source, WEIGHTS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            tokenizer = Tokenizer.from_file(str(vocabulary))
            session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise bare exceptions
            raise Fault(
                f"The text encoder in {vocabulary.parent} is damaged ({error}). Delete it to "
                "download it again, or set MAGNET_ENCODER to a folder with a good copy."
            ) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        return tokenizer, session


def default_encoder() -> Encoder:
    """The encoder that MAGNET_ENCODER names, or the default. Costs nothing until it encodes."""
    return _shared(os.environ.get("MAGNET_ENCODER", "").strip() or DEFAULT_MODEL)


@cache
def _shared(source: str) -> SentenceEncoder:
    return SentenceEncoder(source)


def _file(source: str, names: Sequence[str]) -> Path:
    """The first of `names` that the model has."""
    folder = Path(source).expanduser()
    if not folder.is_dir() and re.fullmatch(r"\w[\w.-]*/[\w.-]+", source):
        return _from_hub(source, names)
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise InputError(
        f"There is no {' or '.join(names)} in {source}. Set MAGNET_ENCODER to a folder that "
        f"holds tokenizer.json and an ONNX model, or to a hub name such as {DEFAULT_MODEL}."
    )


def _from_hub(repository: str, names: Sequence[str]) -> Path:
    """From the hub's cache with no network call, or else by download."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    for name in names:
        if isinstance(cached := try_to_load_from_cache(repository, name), str):
            return Path(cached)
    for name in names:
        try:
            return Path(hf_hub_download(repository, name))
        except Exception as error:  # the hub's HTTP library differs between its releases
            cause = error
            if isinstance(error, LocalEntryNotFoundError) or not isinstance(
                error, EntryNotFoundError
            ):
                break
    raise Fault(
        f"Could not download {names[0]} of the text encoder {repository} "
        f"({type(cause).__name__}). Set HF_ENDPOINT to a mirror of the Hugging Face hub, or "
        "MAGNET_ENCODER to a folder that holds tokenizer.json and an ONNX model."
    ) from cause


def _pieces(text: str) -> list[str]:
    """Letter triples of each word; single characters and pairs where a script has no spaces."""
    pieces = []
    for word in re.findall(r"[\u2e80-\ud7ff]+|[^\W\u2e80-\ud7ff]+", _folded(text)):
        if "\u2e80" <= word[0] <= "\ud7ff":
            pieces += [*word, *(word[i : i + 2] for i in range(len(word) - 1))]
        else:
            pieces += [f" {word} "[i : i + 3] for i in range(len(word))]
    return pieces


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _ngram_share(text: str) -> float:
    letters = [letter for letter in _folded(text) if letter.isalpha()]
    other = sum(letter > "\u024f" for letter in letters) / max(1, len(letters))
    return NGRAM_SHARE + other * (NGRAM_SHARE_OF_OTHER_SCRIPTS - NGRAM_SHARE)


def _unit(rows: Vectors) -> Vectors:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)
