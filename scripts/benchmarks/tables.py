"""Saved measurements as Markdown."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from .case import COMMAND_LINE
from .ratios import (
    ENGINE_MEAN_TARGETS,
    SCALING_TARGET,
    Pair,
    geometric_mean,
    kernel_target,
    pairs_of,
    process_target,
    speed,
)
from .results import Record, grouped, typical

MEBIBYTE = 2**20
LEGEND = """Each pair of figures is mcx-cl / MCX-CL. A ratio above 1 favours mcx-cl, and one in bold misses its target.
"Whole" is the whole process or call, and "small" the same for 1000 photons."""


def table(titles: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (titles, *rows)]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])


def figure(value: float | None) -> str:
    """Three digits, or all those before the point."""
    return "" if value is None else f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def judged(ratio: float | None, target: float | None) -> str:
    return f"**{figure(ratio)}**" if ratio and target and ratio < target else figure(ratio)


def both(pair: Pair, value: Callable[[Record], float | None], show: Callable[[float | None], str] = figure) -> str:
    cells = ["" if "failure" in side else show(value(side)) for side in (pair.ours, pair.peer) if side]
    return " / ".join(cell or "-" for cell in cells) if any(cells) else ""


def seconds(record: Record) -> float | None:
    return record.get("seconds")


def mebibytes(record: Record) -> float | None:
    return record["peak_bytes"] / MEBIBYTE if record.get("peak_bytes") else None


def absorbed(pair: Pair) -> str:
    return both(pair, lambda record: record.get("absorbed"), lambda value: "" if value is None else f"{value:.2f}")


def remarks(pair: Pair) -> Iterator[str]:
    for side in (pair.ours, pair.peer or {}):
        if "failure" in side:
            yield f"{side['program']} fails: {side['failure']}"
        if side.get("dropped_records"):
            yield f"{side['program']} drops detected photons"


def progress_line(pair: Pair) -> str:
    record = pair.ours
    parts = [f"{both(pair, seconds)} s" + (f" {figure(pair.whole)}x" if pair.whole else "")]
    if record["size"] == "large":
        parts.insert(0, f"{both(pair, speed)} /ms" + (f" {figure(pair.kernel)}x" if pair.kernel else ""))
        parts += [f"{text} {unit}" for text, unit in ((both(pair, mebibytes), "MiB"), (absorbed(pair), "%")) if text]
    figures = [", ".join(parts)] if both(pair, seconds) else []
    return f"{record['scene']}, {record['size']}: {'; '.join([*figures, *remarks(pair)])}"


def comparison_row(sizes: dict[str, Pair]) -> dict[str, str]:
    row = {"Scene": next(iter(sizes.values())).ours["scene"]}
    if large := sizes.get("large"):
        row |= {
            "Photons": f"{large.ours['photons']:.1e}" if "photons" in large.ours else "",
            "Photons/ms": both(large, speed),
            "Kernel ratio": judged(large.kernel, kernel_target(large.ours)),
            "Whole, s": both(large, seconds),
            "Whole ratio": judged(large.whole, process_target(large.ours)),
            "Peak, MiB": peaks(large),
            "Absorbed, %": absorbed(large),
        }
    if small := sizes.get("small"):
        row |= {"Small, s": both(small, seconds), "Small ratio": judged(small.whole, 1), "Small, MiB": peaks(small)}
    return row


def peaks(pair: Pair) -> str:
    return f"**{both(pair, mebibytes)}**" if pair.memory and pair.memory < 1 else both(pair, mebibytes)


def comparison(pairs: list[Pair]) -> Iterator[str]:
    scenes: dict[str, dict[str, Pair]] = {}
    for pair in pairs:
        scenes.setdefault(pair.ours["scene"], {})[pair.ours["size"]] = pair
    rows = [comparison_row(sizes) for sizes in scenes.values()]
    titles = list(dict.fromkeys(title for row in rows for title in row if any(other.get(title) for other in rows)))
    yield table(titles, ([row.get(title, "") for title in titles] for row in rows))

    first = pairs[0].ours
    ratios = {pair.ours["scene"]: pair.kernel for pair in pairs if pair.kernel and pair.ours["size"] == "large"}
    if ratios and kernel_target(first):
        mean_target = ENGINE_MEAN_TARGETS[first["kind"]] if first["suite"] == "engine" else None
        mean, worst = judged(geometric_mean(list(ratios.values())), mean_target), min(ratios, key=ratios.__getitem__)
        yield f"Kernel ratio: geometric mean {mean}, worst {judged(ratios[worst], kernel_target(first))} ({worst})."
    if notes := dict.fromkeys(f"- {pair.ours['scene']}: `{text}`" for pair in pairs for text in remarks(pair)):
        yield "\n".join(notes)


def deposit_table(limits: list[Record], pairs: list[Pair]) -> str:
    engine = [pair.ours for pair in pairs if pair.ours["suite"] == "engine" and pair.ours["size"] == "large"]
    speeds = {record["scene"]: speed(record) for record in engine if record["way"] == COMMAND_LINE}
    rows = []
    for record in limits:
        on, off, count = speeds.get(record["scene"]), speed(record), record["deposits"]
        rows.append([record["scene"], figure(on), figure(off), figure(count), figure(on and on * count / 1e6)])
    return table(["Scene", "Photons/ms", "With `-S 0`", "Deposits a photon", "Deposits, 10⁹/s"], rows)


def atomic_table(rates: list[Record]) -> str:
    sizes = [f"In {size / MEBIBYTE:g} MiB" for (size,) in grouped(rates, "size")]
    rows = grouped(rates, "scene").items()
    return table(
        ["Scattered atomic additions, 10⁹/s", *sizes],
        ([name, *(figure(rate["per_second"] / 1e9) for rate in row)] for (name,), row in rows),
    )


def scaling_table(records: list[Record]) -> str:
    counts = sorted({record["size"] for record in records})
    rows = []
    for (name,), runs in grouped(records, "scene").items():
        speeds = {run["size"]: speed(run) for run in runs}
        cells = []
        for cores in counts:
            one, many = speeds.get(1), speeds.get(cores)
            share = f" ({judged(100 * many / cores / one, 100 * SCALING_TARGET)} %)" if one and many else ""
            cells.append(figure(many) + (share if cores > 1 else ""))
        rows.append([name, *cells])
    return table(["Photons/ms (efficiency) with cores", *map(str, counts)], rows)


def chunk_table(records: list[Record]) -> str:
    rows = []
    for (name,), runs in grouped(records, "scene").items():
        pair = Pair(*runs)
        memory = both(pair, lambda run: (run["peak_bytes"] - run["driver_bytes"]) / MEBIBYTE)
        allowed = figure(runs[0]["allowed_bytes"] / MEBIBYTE)
        rows.append([name, both(pair, seconds), figure(pair.ratio("seconds")), memory, allowed])
    return table(["Scene", "Whole / chunked, s", "Ratio", "Peak less the driver's, MiB", "Allowed, MiB"], rows)


def loop_table(records: list[Record]) -> str:
    rows = []
    for record in (record for record in records if "failure" not in record):
        scaled = f", scaled from {record['timed_runs']}" if record["timed_runs"] < record["runs"] else ""
        before, after = record["mebibytes"]
        growth = ", ".join(f"{kind} {before[kind]:.1f} to {after[kind]:.1f}" for kind in before)
        memory = f"{growth} over {record['watched_runs']} more runs" if record["watched_runs"] else ""
        times = figure(record["seconds"]), figure(1000 * record["later_seconds"])
        rows.append([f"`{record['scene']}`", f"{record['runs']}{scaled}", *times, memory])
    return table(["Call", "Runs", "Loop, s", "One later run, ms", "Memory, MiB"], rows)


def sections(records: list[Record]) -> Iterator[str]:
    first, pairs = records[0], pairs_of(records)
    yield f"## {first['kind']}: {first['device']}, {first['compute_units']} compute units, driver {first['driver']}"
    for suite, way in grouped((pair.ours for pair in pairs), "suite", "way"):
        yield f"### {suite}, {way}"
        yield from comparison([pair for pair in pairs if (pair.ours["suite"], pair.ours["way"]) == (suite, way)])
    others: dict[str, Callable[[list[Record]], str]] = {
        "limits": lambda limits: deposit_table(limits, pairs),
        "atomics": atomic_table,
        "scaling": scaling_table,
        "chunks": chunk_table,
        "loop": loop_table,
    }
    for (suite,), group in grouped(records, "suite").items():
        if suite in others:
            yield from (f"### {suite}", others[suite](group))


def markdown(records: Iterable[Record]) -> str:
    devices = grouped(typical(records), "device").values()
    return "\n\n".join([LEGEND, *(section for device in devices for section in sections(device))])
