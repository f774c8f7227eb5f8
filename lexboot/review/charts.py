"""Line charts as coordinates, for the report's SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

WIDTH, HEIGHT = 360, 200
LEFT, RIGHT, TOP, BOTTOM = 46, WIDTH - 22, 10, HEIGHT - 24


class Point(NamedTuple):
    x: float
    y: float
    text: str  # shown on pointing at it


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    lines: dict[str, list[Point]]
    across: list[tuple[float, str]]  # ticks, as place and label
    up: list[tuple[float, str]]


def chart(
    title: str,
    note: str,
    xs: Sequence[float],
    lines: Mapping[str, Sequence[float]],
    names: Sequence[str] = (),
    highest: float | None = None,
) -> Chart:
    """`xs` are ranks, unless `names` labels each of them. The vertical axis always takes in zero."""
    values = [value for line in lines.values() for value in line]
    levels = _ticks(min([0, *values]), max([highest or 0, *values]))
    reach = max([*xs, 1])

    def right(x: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * x / reach, 1)

    def height(y: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (y - levels[0]) / (levels[-1] - levels[0]), 1)

    places = names or [f"rank {x:,}" for x in xs]
    points = {
        name: [
            Point(right(x), height(y), f"{at}: {name} {short(y)}") for x, y, at in zip(xs, line, places, strict=True)
        ]
        for name, line in lines.items()
    }
    marks = list(zip(xs, names, strict=True)) if names else [(x, short(x)) for x in _ticks(0, max(reach, 5))]
    across = [(right(x), text) for x, text in marks if x <= reach]
    return Chart(title, note, points, across, [(height(y), short(y)) for y in levels])


def short(value: float) -> str:
    for unit, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= 0.9995 * unit:
            return f"{value / unit:.3g}{letter}"
    return f"{round(value, 4):.3g}"


def _ticks(low: float, high: float) -> list[float]:
    """About five round values that span the range."""
    span = high - low or 1
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= 5)
    return [step * n for n in range(math.floor(low / step), math.ceil((low + span) / step - 1e-9) + 1)]
