import re

from hypothesis import given
from hypothesis import strategies as st

from pipeline.charts import HEIGHT, line_chart

POINTS = st.lists(st.tuples(st.integers(0, 100_000), st.floats(0, 1)), min_size=1, max_size=8)


@given(POINTS, st.booleans())
def test_every_point_is_drawn_inside_the_frame(points, named):
    labels = {x: f"v{x}" for x, _ in points} if named else None
    drawn = re.findall(r'<circle cx="(.+?)" cy="(.+?)"', line_chart("T", {"a": points}, x_labels=labels, width=300))
    assert len(drawn) == len(points)
    assert all(0 <= float(x) <= 300 and 0 <= float(y) <= HEIGHT for x, y in drawn)


def test_a_chart_reads_aloud_and_keeps_names_as_text():
    chart = line_chart("<b>", {"<i>": [(1, 0.5), (2, 0.75)]}, x_labels={1: "v1", 2: "v2"})
    assert "50.0% at v1; 75.0% at v2." in chart
    assert "<b>" not in chart and "<i>" not in chart


def test_no_points_give_no_chart():
    assert line_chart("T", {"a": []}) == ""
