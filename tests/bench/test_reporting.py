"""Tables and the chart, from made-up results."""

from benchmarks.chart import draw_chart
from benchmarks.tables import markdown


def record(scene, program, kernel_seconds, started="1", **more):
    device = {"device": "Card", "kind": "GPU", "compute_units": 8, "driver": "1", "started": started}
    run = {"photons": 10**6, "kernel_seconds": kernel_seconds, "seconds": 1 + kernel_seconds, "peak_bytes": 2**20}
    labels = {"suite": "engine", "scene": scene, "way": "command line", "size": "large", "program": program}
    return device | run | labels | more


RESULTS = [
    record("good", "mcx-cl", 1),
    record("good", "MCX-CL", 6),
    record("bad", "mcx-cl", 2, peak_bytes=2**21),
    record("bad", "MCX-CL", 3),
]


def test_ratios_favour_the_faster_and_misses_are_bold():
    tables = markdown(RESULTS)
    assert "| good | 1.0e+06 | 1,000 / 167 | 6.00 | 2.00 / 7.00 | 3.50 | 1.00 / 1.00 |" in tables
    assert "| bad | 1.0e+06 | 500 / 333 | **1.50** | 3.00 / 4.00 | 1.33 | **2.00 / 1.00** |" in tables
    assert "geometric mean **3.00**, worst **1.50** (bad)" in tables


def test_the_median_of_the_latest_pass_counts():
    later = [record("bad", "mcx-cl", seconds, started="2") for seconds in (1, 9, 0.5)]
    assert "| bad | 1.0e+06 | 1,000 / 333 | 3.00 |" in markdown([*later, *RESULTS])


def test_the_chart_is_the_same_each_time_and_starts_with_the_worst(tmp_path):
    for name in ("a.svg", "b.svg"):
        draw_chart(RESULTS, tmp_path / name)
    chart = (tmp_path / "a.svg").read_text()
    assert chart == (tmp_path / "b.svg").read_text()
    assert chart.index("<!-- bad -->") < chart.index("<!-- good -->")
