"""Every ratio of the saved measurements in one chart: a row of panels for each device, the worst scene on top."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from .case import COMMAND_LINE, PYTHON
from .ratios import Pair, kernel_target, pairs_of, process_target
from .results import Record, grouped, typical
from .tables import figure as digits

MET, MISSED = "#0072b2", "#d55e00"
MARKERS = {COMMAND_LINE: "o", PYTHON: "D"}
TICKS = (0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 300, 1000)


@dataclass(frozen=True)
class Panel:
    title: str
    sizes: tuple[str, ...]  # of which the worst is shown
    ratio: Callable[[Pair], float | None]
    target: Callable[[Record], float | None]


PANELS = (
    Panel("Kernel speed", ("large",), lambda pair: pair.kernel, kernel_target),
    Panel("Whole process or call", ("large",), lambda pair: pair.whole, process_target),
    Panel("Whole run of 1000 photons", ("small",), lambda pair: pair.whole, lambda _: 1),
    Panel("Peak host memory", ("small", "large"), lambda pair: pair.memory, lambda _: 1),
)


def label_of(pair: Pair) -> str:
    record = pair.ours
    if "failure" in record:
        return f"{record['scene']}: mcx-cl fails"
    return f"{record['scene']}, {record['photons']:,} photons" if record["suite"] == "process" else record["scene"]


def rows_of(pairs: list[Pair]) -> dict[str, list[Pair]]:
    rows: dict[str, list[Pair]] = {}
    for pair in (pair for pair in pairs if pair.whole or "failure" in pair.ours):
        rows.setdefault(label_of(pair), []).append(pair)

    def worst(label: str) -> float:
        return min((pair.kernel for pair in rows[label] if pair.kernel and pair.ours["size"] == "large"), default=0)

    return {label: rows[label] for label in sorted(rows, key=worst)}


def draw_panel(axes: Axes, panel: Panel, rows: dict[str, list[Pair]]) -> None:
    shown = [1.0]
    for place, pairs in enumerate(rows.values()):
        known: dict[str, float] = {}
        for pair in pairs:
            if pair.ours["size"] in panel.sizes and (ratio := panel.ratio(pair)):
                known[pair.ours["way"]] = min(ratio, known.get(pair.ours["way"], ratio))
        if not known:
            continue
        if target := panel.target(pairs[0].ours):
            axes.plot([target] * 2, [place - 0.5, place + 0.5], color="black", linewidth=1.2, solid_capstyle="butt")
        for way, ratio in known.items():
            colour = MISSED if ratio < (target or 1) else MET
            face = colour if way == COMMAND_LINE else "none"
            axes.plot(ratio, place, MARKERS[way], color=colour, markerfacecolor=face, markersize=5)
        least = min(known.values())
        axes.text(
            1.02,
            place,
            digits(least),
            color=MISSED if least < (target or 1) else "black",
            transform=axes.get_yaxis_transform(),
            verticalalignment="center",
        )
        shown += [*known.values(), target or 1]
    low, high = min(shown) / 1.4, max(*shown, 2) * 1.4
    ticks = [tick for tick in TICKS if low <= tick <= high]
    axes.set(title=panel.title, xscale="log", xlim=(low, high), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(rows)), list(rows))
    axes.axvline(1, color="0.5", linewidth=0.8, zorder=1.8)
    axes.grid(color="0.92")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def legend_entries() -> list[Line2D]:
    return [
        Line2D([], [], linestyle="", marker="o", color=MET, label="From the command line"),
        Line2D([], [], linestyle="", marker="D", color=MET, markerfacecolor="none", label="From Python"),
        Line2D([], [], linestyle="", marker="|", markersize=12, color="black", label="Target"),
        Line2D([], [], linestyle="", marker="o", color=MISSED, label="Below its target, or below 1"),
    ]


def draw_chart(records: Iterable[Record], file: Path) -> None:
    by_device = sorted(grouped(typical(records), "kind", "device").items(), reverse=True)  # GPUs first
    devices = {key: rows for key, group in by_device if (rows := rows_of(pairs_of(group)))}
    if not devices:
        raise ValueError("a chart needs results of both programs")
    heights = [1 + 0.19 * len(rows) for rows in devices.values()]
    # A fixed salt and no date give the same bytes for the same results.
    with matplotlib.rc_context({"font.size": 9, "svg.hashsalt": "mcx-cl", "text.parse_math": False}):
        figure = Figure(figsize=(12, sum(heights) + 0.6), layout="constrained")
        figure.suptitle(
            "MCX-CL's time or memory over mcx-cl's: above 1, mcx-cl is ahead. The number is the worst of its row."
        )
        figure.legend(handles=legend_entries(), loc="outside lower center", ncols=4, frameon=False)
        grid = figure.add_gridspec(len(devices), 1, height_ratios=heights)
        for index, ((kind, name), rows) in enumerate(devices.items()):
            part = figure.add_subfigure(grid[index])
            part.suptitle(f"{kind}: {name}", fontweight="bold")
            for axes, panel in zip(part.subplots(1, len(PANELS), sharey=True, squeeze=False)[0], PANELS, strict=True):
                draw_panel(axes, panel, rows)
        figure.savefig(file, metadata={"Date": None})
