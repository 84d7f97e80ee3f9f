"""Pro Expense: a log of expenses in the app's own database."""

import re
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial

from magnet.emulator.sim.state import State
from magnet.emulator.sim.ui.field import Field
from magnet.emulator.sim.ui.kit import Action
from magnet.emulator.sim.ui.page import App, Dialog, Page, Task
from magnet.emulator.sim.ui.view import View, column, grid, image, scrolling

_DATABASE = "/data/data/com.arduia.expense/databases/accounting.db"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS expense (
    name TEXT, amount INTEGER, category INTEGER, note TEXT, created_date INTEGER,
    modified_date INTEGER, expense_id INTEGER PRIMARY KEY AUTOINCREMENT);
"""
_CATEGORIES = dict(
    enumerate(
        (
            "Others",
            "Income",
            "Food",
            "Housing",
            "Social",
            "Entertainment",
            "Transportation",
            "Clothes",
            "Health Care",
            "Education",
            "Donation",
        ),
        1,
    )
)


@dataclass(frozen=True)
class _Expense:
    name: str = ""
    cents: int = 0
    category: int = 3
    note: str = ""
    created_ms: int = 0
    id: int | None = None

    @property
    def date(self) -> str:
        return f"{datetime.fromtimestamp(self.created_ms / 1000, UTC):%d %b %Y}"


def _run(state: State, statement: str, *values: object) -> list[sqlite3.Row]:
    with state.storage.database(_DATABASE, _SCHEMA) as database:
        return database.execute(statement, values).fetchall()


def _expenses(state: State) -> list[_Expense]:
    rows = _run(
        state,
        "SELECT name, amount, category, IFNULL(note, ''), created_date, expense_id"
        " FROM expense ORDER BY created_date DESC, expense_id DESC",
    )
    return [_Expense(*row) for row in rows]


def _dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"


class Home(Page):
    def view(self) -> View:
        ui, expenses = self.ui, _expenses(self.state)
        total = column(
            ui.detail("Total"),
            ui.text(
                _dollars(sum(expense.cents for expense in expenses)), id="tv_total_value", size=72
            ),
            pad=(48, 36),
            fill="container",
            radius=ui.radius,
        )
        return self.scaffold(
            "Pro Expense",
            scrolling(
                self.scroll,
                column(total, pad=(ui.margin, 16)),
                ui.heading("Recent"),
                *[self._row(expense) for expense in expenses] or [ui.notice("No expenses yet")],
                column(height=200, listed=False),
                id="rv_home",
            ),
            up=False,
            fab=Action(
                "Add expense", lambda: self.open(Entry(self.task, _Expense())), "add", "fb_main_add"
            ),
        )

    def _row(self, expense: _Expense) -> View:
        ui = self.ui
        return ui.item(
            expense.name,
            f"{_CATEGORIES.get(expense.category, 'Others')}, {expense.date}",
            ids=("tv_name", "tv_date"),
            id="cd_expense",
            lead=image("wallet", id="imv_category", color="accent"),
            trail=ui.text(_dollars(expense.cents), id="tv_amount"),
            on_click=lambda: self.open(Detail(self.task, expense)),
        )


class Detail(Dialog):
    def __init__(self, task: Task, expense: _Expense) -> None:
        super().__init__(task)
        self.expense = expense

    def view(self) -> View:
        ui, expense = self.ui, self.expense
        facts = {
            "Name": expense.name,
            "Amount": _dollars(expense.cents),
            "Category": _CATEGORIES.get(expense.category, "Others"),
            "Date": expense.date,
            "Note": expense.note,
        }
        return self.frame(
            "Expense detail",
            *(
                column(
                    ui.detail(ui.say(name)), ui.text(value, id=f"tv_{name.lower()}_value", lines=0)
                )
                for name, value in facts.items()
                if value
            ),
            yes=Action("Edit", lambda: self.replace(Entry(self.task, expense)), id="btn_edit"),
            other=Action(
                "Delete",
                partial(
                    self.confirm,
                    "Delete this expense?",
                    "This cannot be undone.",
                    "Confirm",
                    self._delete,
                ),
                id="btn_delete",
            ),
            no="Close",
        )

    def _delete(self) -> None:
        _run(self.state, "DELETE FROM expense WHERE expense_id = ?", self.expense.id)
        self.close()


class Entry(Page):
    def __init__(self, task: Task, expense: _Expense) -> None:
        super().__init__(task)
        self.expense, self.category, self.error = expense, expense.category, ""
        self.name, self.note = Field(expense.name), Field(expense.note)
        self.amount = Field(f"{expense.cents / 100:.2f}" if expense.id else "")

    def view(self) -> View:
        ui = self.ui
        chips = [self._chip(number, name) for number, name in _CATEGORIES.items()]
        fields = (
            ui.field(self.name, "Name", "edt_name"),
            ui.field(self.amount, "Amount", "edt_amount"),
            column(
                ui.detail(ui.say("Category")),
                grid(chips, 6 if self.task.system.wide else 3, gap=14, id="rv_category"),
                gap=14,
            ),
            ui.field(self.note, "Note", "edt_note"),
        )
        save = Action(
            "Save", partial(self.guarded, "Save this expense?", "Save", self._save), id="btn_save"
        )
        return self.scaffold(
            "Expense entry",
            scrolling(
                self.scroll,
                ui.error(self.error),
                *ui.form("expense", fields),
                cls="android.widget.ScrollView",
                pad=(ui.margin, 24),
                gap=32,
            ),
            bottom=column(ui.button(save, width=0), pad=(ui.margin, 24)),
        )

    def _chip(self, number: int, name: str) -> View:
        chosen = number == self.category
        return self.ui.text(
            name,
            id="tv_category_name",
            size=self.ui.body - 8,
            center=True,
            height=100,
            radius=self.ui.radius,
            selected=chosen,
            fill="accent" if chosen else "surface",
            color="on_accent" if chosen else "text",
            on_click=partial(setattr, self, "category", number),
        )

    def _save(self) -> None:
        name, amount = self.name.text.strip(), self.amount.text.strip()
        if not name:
            self.error = "Enter a name"
        elif not re.fullmatch(r"\d{1,9}(\.\d{0,2})?", amount):
            self.error = "Enter the amount as a number, such as 12.50"
        else:
            now = int(self.state.clock.now().timestamp() * 1000)
            values = (
                name,
                int(Decimal(amount) * 100),
                self.category,
                self.note.text.strip(),
                self.expense.created_ms or now,
                now,
                self.expense.id,
            )
            _run(
                self.state,
                "REPLACE INTO expense (name, amount, category, note, created_date, modified_date,"
                " expense_id) VALUES (?, ?, ?, ?, ?, ?, ?)",
                *values,
            )
            self.close()


APP = App(
    "com.arduia.expense",
    "Pro Expense",
    "com.arduia.expense.ui.MainActivity",
    "wallet",
    175,
    Home,
    install=_expenses,
)
