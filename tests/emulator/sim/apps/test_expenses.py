import pytest

PACKAGE = "com.arduia.expense"


def stored(user):
    with user.state.storage.database(f"/data/data/{PACKAGE}/databases/accounting.db") as database:
        return [
            tuple(row)
            for row in database.execute("SELECT name, amount, category, note FROM expense")
        ]


def enter(user, amount):
    user.open("Pro Expense")
    user.tap("Add expense")
    user.type("Name", "Course")
    user.type("Amount", amount)
    user.tap("Education")
    user.type("Note", "It's due")
    user.tap("Save")


def test_add_and_delete_after_the_database_was_wiped(user):
    user.state.storage.clear_app_data(PACKAGE)
    enter(user, "19.99")
    assert stored(user) == [("Course", 1999, 10, "It's due")]
    user.tap("Course", "Delete", "Confirm")
    assert stored(user) == []


@pytest.mark.parametrize("amount", ["$5", "1.234"])
def test_an_amount_must_be_a_plain_number(user, amount):
    enter(user, amount)
    assert stored(user) == []
