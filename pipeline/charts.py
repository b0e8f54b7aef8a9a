"""Line charts of shares (0 to 1), as inline SVG. A page that shows one also links ``css/chart.css``."""

import math
from collections.abc import Mapping, Sequence

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

Point = tuple[float, float]

HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 200, 42, 10, 18, 40
MOST_TICKS = 7
STYLES = 3  # chart.css tells this many series apart, by dash as well as colour


def line_chart(
    title: str,
    series: Mapping[str, Sequence[Point]],
    *,
    x_title: str = "",
    x_labels: Mapping[float, str] | None = None,
    y_range: tuple[float, float] | None = None,
    width: int = 340,
) -> SafeString:
    """One line for each named series. ``x_labels`` names places on the x axis, which is otherwise numeric from 0."""
    points = [point for line in series.values() for point in line]
    if not points:
        return SafeString()
    xs, ys = [x for x, _ in points], [y for _, y in points]
    y_ticks = _round_ticks(*(y_range or (max(0, min(ys) - 0.005), min(1, max(ys) + 0.005))), least_step=0.01)
    if x_labels:
        first, last = min(*xs, *x_labels) - 0.5, max(*xs, *x_labels) + 0.5
        x_ticks = sorted(x_labels.items(), reverse=True)[:: math.ceil(len(x_labels) * 44 / (width - LEFT - RIGHT))]
    else:
        x_ticks = [(x, f"{x:,.0f}") for x in _round_ticks(0, max(*xs, 1), least_step=1)]
        first, last = 0, x_ticks[-1][0]

    def across(x: float) -> str:
        return f"{LEFT + (x - first) / (last - first) * (width - LEFT - RIGHT):.1f}"

    def down(y: float) -> str:
        return f"{TOP + (y_ticks[-1] - y) / (y_ticks[-1] - y_ticks[0]) * (HEIGHT - TOP - BOTTOM):.1f}"

    def reading(x: float, y: float) -> str:
        return f"{y:.1%} at {(x_labels or {}).get(x, f'{x:,.0f}')}"

    lines = [
        {"name": name, "style": n % STYLES, "points": [(across(x), down(y), reading(x, y)) for x, y in line]}
        for n, (name, line) in enumerate(series.items())
    ]
    frame = {"width": width, "height": HEIGHT, "left": LEFT, "right": width - RIGHT, "floor": HEIGHT - BOTTOM}
    ticks = {"x": [(across(x), label) for x, label in x_ticks], "y": [(down(y), f"{y:.0%}") for y in y_ticks]}
    context = {"title": title, "x_title": x_title, "lines": lines, "frame": frame, "ticks": ticks}
    return render_to_string("pipeline/parts/chart.html", context)


def _round_ticks(low: float, high: float, least_step: float) -> list[float]:
    """At least two multiples of 1, 2 or 5 times a power of ten, which enclose the range."""
    least = max((high - low) / (MOST_TICKS - 2), least_step)
    power = 10 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * 0.999)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [n * step for n in range(first, max(last, first + 1) + 1)]
