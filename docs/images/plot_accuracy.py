"""Draw accuracy.png from the dev table of docs/accuracy.md: python docs/images/plot_accuracy.py"""

import re
from pathlib import Path

from matplotlib.figure import Figure

from straightanswer.local.layout import BUNDLED, read_manifest

HERE = Path(__file__).parent
STYLES = {
    "local": ("#666666", "s"),
    "cascade": ("#1f7a80", "o"),
    "packed": ("#c98a00", "^"),
    "best": ("#6a4c93", "D"),
    "staged": ("#b5442a", "v"),
    "TeleAI's figure": ("black", "*"),
}

table = (HERE.parent / "accuracy.md").read_text(encoding="utf-8").split("| Method |")[1]
points = []
for line in table.split("\n\n")[0].splitlines()[3:]:
    name, tokens, *cells = (cell.strip() for cell in line.strip("|").split("|"))
    scores = [[float(number) for number in re.findall(r"0\.\d+", cell)] for cell in cells]
    count = int(tokens.replace(",", "")) if tokens[0].isdigit() else None
    points.append((re.split(r",| \(", name)[0], count, scores))
local = read_manifest(BUNDLED).scores["test"]
own = [[local.clarity_f1, *local.clarity_interval], [local.evasion_f1, *local.evasion_interval]]
points.insert(0, ("local", 0, own))

figure = Figure(figsize=(10, 4), layout="constrained")
for level, axes in enumerate(figure.subplots(1, 2)):
    for name, tokens, scores in points:
        score, *interval = scores[level]
        if tokens is None:
            axes.axhline(score, color="black", linestyle=":", linewidth=1, label=name)
            continue
        colour, marker = STYLES[name]
        axes.plot(tokens, score, marker, color=colour, markersize=7, label=name)
        if interval:
            axes.vlines(tokens, *interval, color=colour, alpha=0.3)
    axes.set_xscale("symlog", linthresh=30, linscale=0.3)
    axes.set(xlim=(-10, 12_000), xlabel="Tokens per item", ylabel="Macro-F1 on dev")
    axes.set_title(("Clarity", "Evasion")[level])
    axes.set_xticks([0, 100, 1000, 10_000], ["0", "100", "1,000", "10,000"])
    axes.spines[["top", "right"]].set_visible(False)
handles = dict(zip(*reversed(axes.get_legend_handles_labels()), strict=True))
figure.legend(handles.values(), handles, loc="outside lower center", ncols=7, frameon=False)
figure.savefig(HERE / "accuracy.png", dpi=100)
