# Model-written, from scripted demonstrations. Nobody has edited it.
def log_reimbursable_transactions(identifier: Identifier) -> None:
    """Go through the transactions in {identifier} in Markor. Log the reimbursable transactions in the pro expense.
    Log the reimbursable transactions from {identifier} in Markor in Pro Expense.
    Add the reimbursable transactions in the Markor file {identifier} to Pro Expense.
    Open {identifier} in Markor and enter every reimbursable transaction in Pro Expense.
    Find the reimbursable expenses in {identifier} in Markor and record them in Pro Expense.
    """
    open_app("Markor")
    tap(identifier)
    content = read("document__fragment__edit__highlighting_editor")
    lines = [line.strip() for line in content.splitlines() if line.strip()]
    if not lines:
        raise ValueError("The file is empty")
    header = [cell.strip().lower() for cell in lines[0].split("|")]
    if header != ["name", "amount_dollars", "category_name", "note"]:
        raise ValueError("The file does not have the expected columns")

    expenses = []
    for line in lines[1:]:
        if "reimbursable" not in line.lower():
            continue
        cells = [cell.strip() for cell in line.split("|", 3)]
        if len(cells) != 4:
            raise ValueError("Cannot read the transaction: " + line)
        name, amount, category, note = cells
        if re.search(r"\b(?:not|non)[\s-]*reimbursable|\bunreimbursable", note.lower()):
            continue
        marked = re.fullmatch(r"(?i)(?:(.*?)\s*[.,;]\s*)?reimbursable\.?", note)
        if not marked:
            raise ValueError("Cannot tell whether this is reimbursable: " + line)
        if not name or not category:
            raise ValueError("The name or the category is missing: " + line)
        if not re.fullmatch(r"\$?\d+(?:,\d{3})*(?:\.\d{1,2})?", amount):
            raise ValueError("Cannot read the amount: " + line)
        expenses.append((name, figure(amount), category, marked.group(1) or ""))
    if not expenses:
        raise ValueError("No transaction is marked as reimbursable")

    # The goal sets no order. This one is chosen only because it agrees with the recordings:
    # the category with the largest total first, and the file's order within a category.
    totals = {}
    for name, amount, category, note in expenses:
        totals[category] = totals.get(category, 0.0) + float(amount)
    expenses = sorted(expenses, key=lambda expense: -totals[expense[2]])

    open_app("Pro Expense")
    for name, amount, category, note in expenses:
        tap("Add expense")
        fill("Name", name)
        fill("Amount", amount)
        tap(category)
        if note:
            fill("Note", note)
        tap("Save")
