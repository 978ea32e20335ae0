"""Draws docs/benchmarks.svg from the tables of docs/benchmarks.md, so that each figure is typed once."""

import argparse
import math
import re
import sys
from html import escape
from pathlib import Path

PAGE = Path(__file__).resolve().parent.parent / "docs" / "benchmarks.md"
CHART = PAGE.with_suffix(".svg")
# A panel's title, the first heading of its table, and the heading of the column that it draws.
PANELS = [
    [
        ("Everyday kernels", "`kernel.`", "Ratio"),
        ("Warps, halves, tensor cores, Thrust", "`language.`", "Ratio"),
    ],
    [("Other people's kernels", "Program", "Kernels")],
    [("Their whole process", "Program", "Whole process")],
]
COLUMN_WIDTH, ROW_HEIGHT, PARITY_X, PIXELS_TO_DOUBLE = 330, 15, 205, 55
FASTER, SLOWER = "#2b6cb0", "#c05621"


def cells_of(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip("|").split("|")]


def read_ratios(page: str, first_heading: str, column: str) -> dict[str, float]:
    """A row may name several benchmarks, and then has a ratio for each; or it may have none."""
    table = next(block for block in page.split("\n\n") if block.startswith(f"| {first_heading} |"))
    headings, _, *rows = map(cells_of, table.splitlines())
    ratios: dict[str, float] = {}
    for row in rows:
        if figures := re.findall(r"\d+\.\d+", row[headings.index(column)]):
            ratios.update(zip(row[0].replace("`", "").split(", "), map(float, figures), strict=True))
    return ratios


def draw_panel(title: str, ratios: dict[str, float], left: int, top: int) -> list[str]:
    parity = left + PARITY_X
    shapes = [f'<text x="{left + 10}" y="{top}" font-weight="bold">{escape(title)}</text>']
    y = top
    for name, ratio in sorted(ratios.items(), key=lambda item: item[1]):
        y += ROW_HEIGHT
        length = math.log2(ratio) * PIXELS_TO_DOUBLE
        colour = FASTER if ratio >= 1 else SLOWER
        bar = f'x="{parity + min(length, 0):.1f}" y="{y - 9}" width="{abs(length):.1f}" height="10"'
        shapes += [
            f'<text x="{left + 10}" y="{y}">{escape(name)}</text>',
            f'<rect {bar} fill="{colour}"/>',
            f'<text x="{parity + max(length, 0) + 4:.1f}" y="{y}">{ratio:.2f}</text>',
        ]
    return [*shapes, f'<path d="M{parity} {top + 4}V{y + 4}" stroke="black"/>']


def chart(page: str) -> str:
    shapes = [
        '<text x="10" y="18">CUDA\'s time over vulcu\'s, on a logarithmic scale. Right of the line is faster.</text>'
    ]
    height = 0
    for number, panels in enumerate(PANELS):
        top = 3 * ROW_HEIGHT
        for title, first_heading, column in panels:
            ratios = read_ratios(page, first_heading, column)
            shapes += draw_panel(title, ratios, number * COLUMN_WIDTH, top)
            top += (len(ratios) + 2) * ROW_HEIGHT
        height = max(height, top)
    size = f'width="{len(PANELS) * COLUMN_WIDTH}" height="{height}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">'
    return "\n".join([start, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    text = chart(PAGE.read_text())
    if not arguments.check:
        CHART.write_text(text)
    elif CHART.read_text() != text:
        print("docs/benchmarks.svg is out of date: run python3 scripts/benchmark_chart.py")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
