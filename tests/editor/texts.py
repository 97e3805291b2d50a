"""The protocol's positions, whose columns count UTF-16 units, in Python's texts."""


def units(text):
    return len(text.encode("utf-16-le")) // 2


def position_of(text, offset):
    """The line and the column."""
    return text.count("\n", 0, offset), units(text[text.rfind("\n", 0, offset) + 1 : offset])


def offset_of(text, line, column):
    lines = text.split("\n")
    assert line < len(lines) and column <= units(lines[line]), "the position lies outside the text"
    before = lines[line].encode("utf-16-le")[: 2 * column].decode("utf-16-le")
    return sum(len(earlier) + 1 for earlier in lines[:line]) + len(before)
