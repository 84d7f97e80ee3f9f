from magnet.emulator.sim.state import Contact
from tests.emulator.sim.user import BACK


def test_create_edit_and_delete(user):
    user.open("Contacts")
    user.tap("Create contact")
    user.type("First name", "Ivan")
    user.type("Last name", "Brown")
    user.type("Phone", "352-370-2132")
    user.tap("Mobile", "Home")
    assert user.texts("Home Phone") == ["Home"]
    user.tap("Save")
    assert user.state.contacts.list() == (Contact("Ivan", "Brown", "352-370-2132", "Home", id=1),)
    user.tap("Edit contact")
    user.type("Last name", "Green")
    user.tap("Save")
    user.phone.key(BACK)
    user.tap("Ivan Green", "More options", "Delete", "Delete")
    assert user.state.contacts.list() == ()


def test_the_insert_intent_fills_the_form_and_back_leaves_the_app(user):
    assert user.phone.start(
        action="android.intent.action.INSERT", extras={"name": "Amir Li", "phone": "+1555"}
    )
    user.tap("Save")
    user.phone.key(BACK)
    assert user.state.contacts.list() == (Contact("Amir", "Li", "+1555", id=1),)
    assert user.phone.running == ()


def test_a_draft_is_not_dropped_without_asking(user):
    user.open("Contacts")
    user.tap("Create contact")
    user.type("First name", "Ivan")
    user.tap("Cancel", "Discard")
    assert user.nodes("No contacts yet")
