"""What a user sees on the page."""


def texts(page, selector: str) -> list[str]:
    return page.locator(selector).all_text_contents()


def table(page, selector: str) -> list[dict[str, str]]:
    """Each row of a table of figures, by heading."""
    headings = texts(page, f"{selector} thead th")
    rows = page.locator(f"{selector} tbody tr").all()
    return [dict(zip(headings, row.locator("td").all_text_contents(), strict=True)) for row in rows]


def wanted_cells(page) -> set[tuple[str, str]]:
    """The row id and run label of each cell that the filters let through, on all pages of the grid."""
    titles = []
    while True:
        titles += page.eval_on_selector_all("#grid button:not(.unwanted)", "cells => cells.map(cell => cell.title)")
        if page.is_disabled("#later-page"):
            return {tuple(title.rsplit(": ", 1)[0].split(", ", 1)) for title in titles}
        page.click("#later-page")


def cell(page, id: str, label: str):
    return page.locator(f'#grid button[title^="{id}, {label}:"]')


def focused(page) -> str:
    return page.evaluate("document.activeElement.id || document.activeElement.title")


def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


def interval(rate: dict) -> str:
    return f"{percent(rate['low'])} to {percent(rate['high'])}"
