# Model-written, from scripted demonstrations. Nobody has edited it.
def delete_duplicate_expenses() -> None:
    """Delete all but one of any expenses in pro expense that are exact duplicates, ensuring at least one instance of each unique expense remains.
    Delete the exact duplicate expenses in Pro Expense, keeping one of each.
    Remove duplicate expenses from Pro Expense so that one copy of each remains.
    In Pro Expense, keep only one of any expenses that are exactly the same.
    Deduplicate my expenses in Pro Expense.
    """
    open_app("Pro Expense")
    counts = {}
    total = None
    listed = 0
    for row in rows():
        texts = tuple(row.texts)
        if len(texts) == 2 and texts[0] == "Total":
            total = round(float(figure(texts[1])) * 100)
        elif len(texts) == 3:
            counts[texts] = counts.get(texts, 0) + 1
            listed += round(float(figure(texts[2])) * 100)

    if total is not None and total > listed:
        # Twins at the edge of a screen can be read as one row. The total then tells which.
        # Nothing is deleted on this alone: the second copy has to be opened below.
        short = [texts for texts in counts if round(float(figure(texts[2])) * 100) == total - listed]
        if len(short) == 1:
            counts[short[0]] = counts[short[0]] + 1

    alike = [texts for texts in counts if counts[texts] > 1]
    if not alike:
        if total != listed:
            # Only where the list could not be read in full, and what was read has no duplicate.
            ask("Look through the whole list of expenses, and delete all but one of any that have the same name, amount, category, date and note")
        return

    for texts in alike:
        # The list does not show notes, so rows that look alike are compared in their details.
        kept_notes = []
        for _ in range(counts[texts]):
            tap(texts[0], beside=(texts[1], texts[2]), nth=len(kept_notes) + 1)
            if read("tv name value") != texts[0] or read("tv amount value") != texts[2]:
                raise ValueError("Another expense opened than the one that was meant")
            note = read("tv note value") if shows("Note") else ""
            if note in kept_notes:
                tap("Delete")
                tap("Confirm")
            else:
                kept_notes.append(note)
                tap("Close")
