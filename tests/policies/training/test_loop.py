import pytest

from magnet.device import Fault, InputError, extras
from magnet.policies.training.loop import CHECKPOINT, Schedule, optimise, require_training

torch = pytest.importorskip("torch", reason="needs the `train` extra")


def run(folder, seen=None, scale=1.0, **schedule):
    torch.manual_seed(0)
    network, inputs = torch.nn.Linear(3, 1), torch.randn(6, 3)

    def loss(indexes, random):
        if seen is not None:
            seen.extend(indexes)
        return {"loss": scale * (network(inputs[indexes]) - 1).square().mean()}

    settings = Schedule(**{"batch": 3, "learning_rate": 0.05} | schedule)
    return [step.losses["loss"] for step in optimise(network, loss, 6, settings, folder, {})]


def test_each_epoch_holds_every_example_once_in_a_new_order(tmp_path):
    seen = []
    assert len(run(tmp_path, seen, epochs=2)) == 4
    assert sorted(seen[:6]) == sorted(seen[6:]) == list(range(6)) and seen[:6] != seen[6:]


def test_the_micro_batch_does_not_change_the_result(tmp_path):
    assert run(tmp_path / "a", micro_batch=2) == pytest.approx(run(tmp_path / "b"), rel=1e-4)


def test_a_finished_training_can_be_made_longer(tmp_path):
    run(tmp_path / "a", steps=3)
    assert run(tmp_path / "a", steps=8) == run(tmp_path / "b", steps=8)


def test_a_loss_that_is_not_a_number_stops_the_training(tmp_path):
    with pytest.raises(Fault, match="diverged at step 1"):
        run(tmp_path, scale=float("nan"))


def test_a_damaged_checkpoint_is_named_and_kept(tmp_path):
    (tmp_path / CHECKPOINT).write_bytes(b"cut")
    with pytest.raises(InputError, match="is damaged"):
        run(tmp_path)
    assert (tmp_path / CHECKPOINT).read_bytes() == b"cut"


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: name != "peft")
    with pytest.raises(InputError, match=r"needs peft: .*\[train\]"):
        require_training("peft")
