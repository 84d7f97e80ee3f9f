"""`magnet sweep --ablate` on the simulated phone. The scripted model tests plumbing only."""

import json

from magnet.memory import Memory
from magnet.runner.cli import main
from tests.scripted_endpoint import ScriptedEndpoint, act

SWEEP = ["sweep", "starter", "--tasks=wifi_off", "--ablate", "--json"]


def test_the_arms_differ_only_in_the_memories_shown(wifi_memory, tmp_path, monkeypatch, capsys):
    def model(request):
        if "1. open_app" in request.text:
            return act("status", goal_status="infeasible")
        return act("open_app", app_name="Settings") | {"plan": ["Open", "Tap Network & internet"]}

    folder, out = wifi_memory(), tmp_path / "out"
    with Memory(folder) as memory, ScriptedEndpoint(model) as endpoint:
        before = memory.digest()
        monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
        command = [*SWEEP, "--model=openai:scripted", f"--memory={folder}", f"--out={out}"]
        status = main(command)
        assert (status, memory.digest()) == (0, before)
    arms = json.loads(capsys.readouterr().out)["arms"]
    assert main(command) == 2
    assert "finished already" in capsys.readouterr().err
    assert list(arms) == ["none", "stationary", "procedural", "both"]
    assert all((out / arm / "report.html").exists() for arm in arms)
    texts = [request.text for request in endpoint.requests[1::2]]
    assert [("Routes from memory" in text, "From memory, how" in text) for text in texts] == [
        (False, False),
        (False, True),
        (True, False),
        (True, True),
    ]


def test_it_needs_a_model_and_takes_no_gate(capsys):
    assert main(SWEEP) == 2
    assert "--model" in capsys.readouterr().err
    assert main([*SWEEP, "--model=openai:scripted", "--min-success=0.5"]) == 2
    assert "Leave out" in capsys.readouterr().err
