# Model-written, from scripted demonstrations. Nobody has edited it.
def enter_values_for_labels() -> None:
    """Enter the value that corresponds with each label into the form and submit when done.
    Fill in the form with the value that the table gives for each label, then submit.
    Look up each label in the table, enter its value into the form and submit.
    Copy the matching values from the table into the form and press Submit.
    """
    table = {}
    for row in rows():
        if len(row.texts) == 2:
            key = row.texts[0].strip()
            value = row.texts[1].strip()
            if key in table and table[key] != value:
                raise ValueError("The table gives two values for one label.")
            table[key] = value
    labels = []
    for key in table:
        if shows(key + ":"):
            labels.append(key)
    if len(labels) != 2:
        labels = [read("ll1").strip().rstrip(":").strip(), read("ll2").strip().rstrip(":").strip()]
    for label in labels:
        if label not in table:
            raise ValueError("A label of the form is not in the table.")
    for label in labels:
        fill(label + ":", table[label])
    tap("Submit")
