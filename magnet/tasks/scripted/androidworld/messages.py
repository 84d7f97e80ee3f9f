"""Simple SMS Messenger."""

from typing import Any

from magnet.tasks.scripted.hand import Hand, named, with_id

_APP = "Simple SMS Messenger"
_DRAFT = with_id("thread_type_message")
_BUBBLE = with_id("thread_message_body")


def _open_thread(hand: Hand, name: str) -> None:
    hand.open(_APP)
    hand.tap(named(name, "conversation_address"))


def _start_thread(hand: Hand, number: str) -> None:
    hand.open(_APP)
    hand.tap("New conversation")
    hand.type(with_id("new_conversation_address"), number)
    hand.tap("Confirm")


def _write(hand: Hand, message: str) -> None:
    hand.type(_DRAFT, message)
    hand.tap("SMS")


def _send(hand: Hand, task: Any) -> None:
    _start_thread(hand, task.params["number"])
    _write(hand, task.params["message"])


def _send_clipboard(hand: Hand, task: Any) -> None:
    _start_thread(hand, task.params["number"])
    hand.hold(_DRAFT)
    hand.tap("Paste", "SMS")


def _reply(hand: Hand, task: Any) -> None:
    _open_thread(hand, task.params["number"])
    _write(hand, task.params["message"])


def _reply_to_latest(hand: Hand, task: Any) -> None:
    hand.open(_APP)
    hand.tap(with_id("conversation_address"))
    _write(hand, task.params["message"])


def _resend(hand: Hand, task: Any) -> None:
    """The set-up leaves the app inside a conversation."""
    hand.open(_APP)
    hand.tap("Navigate up", named(task.params["name"], "conversation_address"))
    _write(hand, hand.find(_BUBBLE).text)


def _pass_on_address(hand: Hand, task: Any) -> None:
    _open_thread(hand, task.params["name2"])
    address = hand.find(_BUBBLE).text
    hand.tap("Navigate up", "New conversation", named(task.params["name1"], "item_contact_name"))
    _write(hand, address)


SCRIPTS = {
    "SimpleSmsReply": _reply,
    "SimpleSmsReplyMostRecent": _reply_to_latest,
    "SimpleSmsResend": _resend,
    "SimpleSmsSend": _send,
    "SimpleSmsSendClipboardContent": _send_clipboard,
    "SimpleSmsSendReceivedAddress": _pass_on_address,
}
