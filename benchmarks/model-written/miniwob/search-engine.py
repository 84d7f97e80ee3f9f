# Model-written, from scripted demonstrations. Nobody has edited it.
def click_search_result(text: str, place: Ordinal, text_2: str = "Search") -> None:
    """Use the textbox to enter "{text}" and press "{text_2}", then find and click the {place} search result.
    Enter "{text}" in the textbox, press "{text_2}" and click the {place} search result.
    Search for "{text}" and click the {place} result.
    Search for "{text}", then open the {place} search result.
    """
    if place < 1:
        raise ValueError("Results are counted from 1.")
    per_page = 3
    page = (place - 1) // per_page + 1
    index = (place - 1) % per_page
    fill("search text", text)
    tap(text_2)
    if page > 1:
        tap(str(page))
    results = [
        row for row in rows()
        if len(row.texts) > 1 and row.texts[1].startswith("http")
    ]
    if len(results) == per_page:
        titles = [row.texts[0] for row in results]
        title = titles[index]
        if titles.count(title) > 1:
            tap(title, beside=results[index].texts[1])
            return
        if title != text:
            tap(title)
            return
    # The wanted result bears the query as its title. This also serves where
    # the page links, and not the results, are read as the list.
    tap(text)
