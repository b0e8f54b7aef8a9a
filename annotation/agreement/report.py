"""All of a corpus's agreement figures at once, as JSON and as text."""

from typing import Any

from annotation.agreement.figures import Agreement, Row
from annotation.agreement.reliability import Estimate
from annotation.agreement.sway import sway
from vignettes.models import Corpus

_TABLES = {
    "pairs": ("Each pair", Agreement.by_pair),
    "parts": ("Parts of a class", Agreement.by_part),
    "types": ("Type of sign", Agreement.by_type),
    "classes": ("Class", Agreement.by_class),
    "conjoins": ("Conjoins", Agreement.on_conjoins),
}


def agreement_report(corpus: Corpus) -> dict[str, Any]:
    """An undefined figure is None. Each figure has its 95% interval under its name and ``_interval``."""
    agreement = Agreement(corpus)
    return {
        **_row(agreement.overall),
        **_figures(kappa=agreement.kappa),
        "name": corpus.name,
        "annotators": [annotator.name for annotator in agreement.annotators],
        **{key: [_row(row) for row in rows(agreement)] for key, (_, rows) in _TABLES.items()},
        "sway": [
            {"name": row.name, "items": row.counts}
            | _figures(blind=row.blind, suggested=row.suggested, difference=row.difference)
            for row in sway(agreement)
        ],
        "confusions": [{"classes": pair, "items": count} for pair, count in agreement.confusions().items()],
    }


def _row(row: Row) -> dict[str, Any]:
    return {"name": row.name, "items": row.items} | _figures(kappa=row.kappa, alpha=row.alpha, observed=row.observed)


def _figures(**estimates: Estimate | None) -> dict[str, Any]:
    found = {name: estimate for name, estimate in estimates.items() if estimate}
    return {
        key: part
        for name, estimate in found.items()
        for key, part in zip((name, f"{name}_interval"), estimate, strict=True)
    }


def as_text(report: dict[str, Any]) -> str:
    measures = ("observed", "kappa", "alpha")
    tables = [("Corpus", [report], measures), *((title, report[key], measures) for key, (title, _) in _TABLES.items())]
    tables.append(("Suggestions' sway", report["sway"], ("blind", "suggested", "difference")))
    return "\n\n".join(_table(*table) for table in tables if table[1])


def _table(title: str, rows: list[dict[str, Any]], measures: tuple[str, ...]) -> str:
    shown = [name for name in measures if name in rows[0]]
    lines = [[title, "items", *shown]]
    lines += [[row["name"], str(row["items"]), *(_cell(row[m], row[f"{m}_interval"]) for m in shown)] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _cell(value: float | None, interval: tuple[float, float] | None) -> str:
    if value is None:
        return "undefined"
    return f"{value:.3f}" + (f" ({interval[0]:.3f} to {interval[1]:.3f})" if interval else "")
