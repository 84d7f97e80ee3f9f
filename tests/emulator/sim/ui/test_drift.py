import pytest

from magnet.emulator.sim.drift import Design, Drift
from magnet.emulator.sim.wording import REWORDINGS
from tests.emulator.sim.user import User, bounds

SEEDS = range(20)


@pytest.mark.parametrize("text", ["none", "appearance:3", "workflow:0", "appearance:1,workflow:2"])
def test_drift_round_trips(text):
    assert str(Drift.parse(text)) == text


@pytest.mark.parametrize("text", ["appearance", "colour:1", "workflow:x", "workflow:-1"])
def test_bad_drift_says_what_to_write(text):
    with pytest.raises(ValueError, match="appearance:SEED"):
        Drift.parse(text)


def test_a_seed_always_gives_the_same_redesign_and_no_other_seed_does(user):
    def look(seed):
        user.phone.redesign(Drift(appearance=seed))
        user.open("Markor")
        return user.phone.hierarchy()

    assert len({look(seed) for seed in SEEDS}) == len(SEEDS)
    assert look(4) == look(4)


def test_an_element_usually_changes_in_some_ways_but_seldom_in_all(user):
    def create_button(drift):
        user.phone.redesign(drift)
        user.open("Contacts")
        words = Design("com.google.android.contacts", drift).say("Create contact")
        (node,) = user.nodes(words) or user.nodes(words.upper())
        return words, node.get("resource-id"), node.get("class"), bounds(node)

    before = create_button(Drift())
    changes = [
        sum(
            old != new
            for old, new in zip(before, create_button(Drift(appearance=seed)), strict=True)
        )
        for seed in range(40)
    ]
    assert sum(0 < count < 4 for count in changes) >= 30


def test_the_users_data_is_never_reworded(user):
    user.state.storage.path("/sdcard/Documents/Markor/Delete").touch()
    for seed in SEEDS:
        user.phone.redesign(Drift(appearance=seed))
        user.open("Markor")
        assert "Delete" in user.texts()


def test_a_contact_can_be_created_in_every_redesign(tmp_path):
    met = set()
    for seed in SEEDS:
        user = User(tmp_path / str(seed), f"appearance:{seed},workflow:{seed}")

        def find(words, user=user):
            names = (words, *REWORDINGS.get(words, ()))
            return next(
                (each for name in names for each in (name, name.upper()) if user.nodes(each)), None
            )

        user.open("Contacts")
        if user.nodes("alertTitle"):
            met.add("prompt")
            user.tap("button1")
        for words in ("Create contact", "First name", "Save"):
            if not find(words):
                met.add("overflow")
                user.tap(find("More options"))
            user.tap(find(words))
            if words == "First name":
                user.phone.insert_text("Ada")
                if bounds(user.nodes("Ada")[0]) > bounds(user.nodes(find("Last name"))[0]):
                    met.add("reordered")
        if user.nodes("alertTitle"):
            met.add("confirmation")
            user.tap("button1")
        assert [contact.first_name for contact in user.state.contacts.list()] == ["Ada"]
    assert met == {"prompt", "overflow", "reordered", "confirmation"}
