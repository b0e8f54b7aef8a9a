"""Keeping users' text as text in a spreadsheet."""

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def safe_cell(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet that opens a CSV file could run it as a formula."""
    return f"'{text}" if text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(_FORMULA_STARTS) else text
