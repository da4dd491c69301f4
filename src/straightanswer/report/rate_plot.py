"""Shares and their intervals: a panel for each label, a row for each group."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from straightanswer.core.errors import require_extra
from straightanswer.core.files import replacing
from straightanswer.report.rows import check_output
from straightanswer.report.text import one_line

if TYPE_CHECKING:
    from straightanswer.report.rates import GroupRates, Rates

SUFFIXES = (".png", ".svg", ".pdf")
MAX_GROUPS = 60
_INK = "#1f4e79"


def check_plot(path: Path) -> None:
    require_extra("plots", "matplotlib")
    check_output(path, SUFFIXES)


def write_plot(rates: "Rates", path: Path) -> None:
    check_plot(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    largest = {group.key for group in sorted(rates.groups, key=lambda g: -g.n)[:MAX_GROUPS]}
    groups = [group for group in rates.groups if group.key in largest]
    notes = list(rates.notes)
    if len(groups) < len(rates.groups):
        notes.append(f"The {MAX_GROUPS} largest of {len(rates.groups):,} groups are shown.")
    mixed = len({group.corrected for group in groups}) > 1
    if mixed:
        notes.append("Hollow points are uncorrected.")
    across = len(rates.labels) if len(rates.labels) <= 4 else 3
    down = -(-len(rates.labels) // across)
    width = 3 + 2.3 * across
    caption = textwrap.fill(one_line(" ".join(notes)), int(width * 15))
    height = down * (0.7 + 0.26 * len(groups)) + 0.7 + 0.15 * caption.count("\n")

    # Names are text, even with dollar signs in them.
    with rc_context({"text.parse_math": False, "font.size": 9}), replacing(path) as partial:
        figure = Figure((width, height), layout="constrained")
        panels = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
        for at, label in enumerate(rates.labels):
            _draw(panels[at], label, at, groups, mixed)
        for spare in panels[len(rates.labels) :]:
            spare.set_visible(False)
        names = [f"{one_line(', '.join(g.key) or 'all', 36)} (n = {g.n:,})" for g in groups]
        panels[0].set_yticks(range(len(groups)), names)
        panels[0].set_ylim(len(groups) - 0.5, -0.5)
        figure.suptitle(one_line(rates.title), x=0.01, ha="left", weight="bold")
        figure.supxlabel(caption, x=0.01, ha="left", size=8)
        figure.savefig(partial, dpi=160)


def _draw(panel: Any, label: str, at: int, groups: "list[GroupRates]", mixed: bool) -> None:
    for row, group in enumerate(groups):
        if group.intervals:
            panel.hlines(row, *group.intervals[at], color=_INK, linewidth=1.4)
        fill = "white" if mixed and not group.corrected else _INK
        panel.plot(group.shares[at], row, "o", color=_INK, markerfacecolor=fill, clip_on=False)
    panel.set_title(one_line(label, 30))
    panel.set_xlim(0, 1)
    panel.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0", "25", "50", "75", "100%"])
    panel.grid(axis="x", color="#dddddd")
    panel.set_axisbelow(True)
    panel.tick_params(axis="y", length=0)
    panel.spines[["top", "right", "left"]].set_visible(False)
