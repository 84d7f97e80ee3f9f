import os
import socket
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

from magnet.device.errors import Fault, InputError
from magnet.memory.search.encoder import DEFAULT_MODEL, SentenceEncoder, default_encoder


def likeness(one, other):
    vectors = default_encoder().encode([one, other])
    return vectors[0] @ vectors[1]


def test_every_text_gives_a_unit_row_whatever_its_company():
    texts = ["Turn wifi on", "", "🙂", "\ud83d", "打开蓝牙", "word " * 5000]
    vectors = default_encoder().encode(texts)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors[:1], default_encoder().encode(texts[:1]))
    assert default_encoder().encode([]).shape == (0, vectors.shape[1])


def test_meaning_counts_in_english_and_spelling_in_chinese():
    assert likeness("Remove the photo", "Delete this picture") > 0.5
    assert likeness("Remove the photo", "Set an alarm") < 0.3
    assert likeness("给张三发一条短信", "给李四发一条短信") > 0.6
    assert likeness("给张三发一条短信", "打开蓝牙设置") < 0.3


def test_a_downloaded_model_makes_no_network_call(monkeypatch):
    expected = default_encoder().encode(["Save"])
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_: pytest.fail("downloaded"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("connected"))
    assert np.array_equal(SentenceEncoder().encode(["Save"]), expected)


def test_the_setting_names_a_local_folder(monkeypatch):
    expected = default_encoder().encode(["Save"])
    cached = huggingface_hub.try_to_load_from_cache(DEFAULT_MODEL, "tokenizer.json")
    monkeypatch.setenv("MAGNET_ENCODER", str(Path(cached).parent))
    assert default_encoder().source == os.environ["MAGNET_ENCODER"]
    assert np.array_equal(default_encoder().encode(["Save"]), expected)


def test_a_failed_download_names_both_fixes(monkeypatch):
    def unreachable(*_):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    with pytest.raises(Fault, match=r"HF_ENDPOINT.*MAGNET_ENCODER"):
        SentenceEncoder("example/encoder").encode(["Save"])


def test_a_folder_without_a_sound_model_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no tokenizer\.json in .*MAGNET_ENCODER"):
        SentenceEncoder(str(tmp_path)).encode(["Save"])
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("cut short")
    with pytest.raises(Fault, match="damaged"):
        SentenceEncoder(str(tmp_path)).encode(["Save"])


def test_nothing_is_loaded_until_a_text_is_encoded():
    code = (
        "import sys, magnet.memory.targets.target, magnet.memory.search.encoder as e;"
        "e.default_encoder().name;"
        "print({'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_runtime_is_imported_with_its_telemetry_off(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    script = (
        "import os, sys\n"
        "def on_import(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'onnxruntime':\n"
        "        print(os.environ.get('ORT_DISABLE_TELEMETRY'), flush=True)\n"
        "        os._exit(0)\n"
        "sys.addaudithook(on_import)\n"
        "from magnet.memory.search.encoder import default_encoder\n"
        "default_encoder().encode(['text'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"
