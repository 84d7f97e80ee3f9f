from magnet.emulator.sim.state import Contact
from tests.emulator.sim.user import BACK


def test_conversations_are_named_newest_first_and_can_be_answered(user):
    user.state.contacts.add(Contact("Amir", "Li", "+1 555-01"))
    user.state.sms.add("+155502", "older", sent=False)
    user.state.sms.add("+155501", "newer", sent=False)
    user.open("SMS Messenger")
    assert user.texts("conversation_address") == ["Amir Li", "+155502"]
    user.tap("Amir Li")
    user.type("thread_type_message", "reply")
    user.tap("SMS")
    latest = user.state.sms.list()[0]
    assert (latest.address, latest.body, latest.sent) == ("+155501", "reply", True)


def test_the_sendto_intent_prepares_a_message(user):
    user.phone.start(
        action="android.intent.action.SENDTO", data="sms:+1555", extras={"sms_body": "Hi"}
    )
    assert user.state.sms.list() == ()
    user.tap("SMS")
    user.phone.key(BACK)
    assert user.texts("conversation_body_short") == ["Hi"]
