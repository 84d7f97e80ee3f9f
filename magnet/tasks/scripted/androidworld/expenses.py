"""Pro Expense."""

from typing import Any

from magnet.device import Direction, Element
from magnet.tasks.scripted.hand import Hand, named, with_id
from magnet.tasks.scripted.routes import NOTE_EDITOR, note

_APP = "Pro Expense"


def _add(hand: Hand, task: Any) -> None:
    hand.open(_APP)
    for expense in task.params["row_objects"]:
        hand.tap("Add expense")
        hand.type("Name", expense.name)
        hand.type("Amount", expense.amount_dollars.removeprefix("$"))
        hand.tap(named(expense.category_name, "tv_category_name"))
        hand.type("Note", expense.note)
        hand.close_keyboard()
        hand.tap("Save")


def _add_from_note(hand: Hand, task: Any) -> None:
    hand.open("Markor")
    hand.tap(note("my_expenses.txt"))
    hand.find(NOTE_EDITOR)
    _add(hand, task)


def _delete(hand: Hand, task: Any) -> None:
    hand.open(_APP)
    newest_first = sorted(task.before, key=lambda row: (-row.created_date, -row.expense_id))
    names = [row.name for row in newest_first]
    for expense in task.params["row_objects"]:
        top = hand.find(with_id("tv_name")).text
        towards: Direction = "up" if names.index(expense.name) < names.index(top) else "down"
        hand.tap(hand.find(named(expense.name, "tv_name"), towards), "Delete", "Confirm")


def _delete_duplicate(hand: Hand, task: Any) -> None:
    expense = task.params["row_objects"][0]
    amount = named(f"${expense.amount / 100:,.2f}")

    def duplicate(element: Element) -> bool:
        return named(expense.name, "tv_name")(element) and bool(hand.beside(element, amount))

    hand.open(_APP)
    hand.tap(duplicate, "Delete", "Confirm")


SCRIPTS = {
    "ExpenseAddMultiple": _add,
    "ExpenseAddMultipleFromMarkor": _add_from_note,
    "ExpenseAddSingle": _add,
    "ExpenseDeleteDuplicates": _delete_duplicate,
    "ExpenseDeleteDuplicates2": _delete_duplicate,
    "ExpenseDeleteMultiple": _delete,
    "ExpenseDeleteMultiple2": _delete,
    "ExpenseDeleteSingle": _delete,
}
