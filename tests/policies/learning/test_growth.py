from tests.policies.toy import Hand, Shelf


def test_one_task_over_changing_rows_stops_adding_entries(store):
    counts = []
    for lesson in range(40):
        names = [f"item{lesson}x{row}" for row in range(4)]
        Hand(Shelf(*names)).tap("bin", 1).tap("OK").teach(store, f"Remove {names[1]}")
        counts.append(store.stats().model_dump(exclude={"origins", "size_bytes"}))
    assert counts[0] != counts[19] == counts[39]
