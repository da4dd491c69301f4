"""Time reading against local labelling, and check that it grows in step with the input.

Usage: python benchmarks/reading_speed.py [TRANSCRIPT...]

Times are CPU seconds, the best of a few runs. A PDF's text extraction is not counted.
"""

import sys
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from straightanswer.core.errors import InputError
from straightanswer.local.model import LocalModel
from straightanswer.reading.formats.pdf import page_texts
from straightanswer.reading.transcript import SUFFIXES, read_transcript

SAMPLE = (files("straightanswer") / "samples/interview.txt").read_text(encoding="utf-8")


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def reading_seconds(data: bytes, name: str) -> float:
    seconds = cpu_seconds(lambda: read_transcript(data, name))
    return seconds - (cpu_seconds(lambda: page_texts(data)) if name.endswith(".pdf") else 0)


def against_labelling(inputs: dict[str, bytes]) -> None:
    model = LocalModel.load()
    exchanges, reading = [], 0.0
    for name, data in inputs.items():
        try:
            exchanges += read_transcript(data, name).exchanges
        except InputError as error:
            print(f"Skipped {error}")
        else:
            reading += reading_seconds(data, name)
    labelling = cpu_seconds(lambda: model.label(exchanges), runs=2)
    print(
        f"{len(exchanges)} exchanges: reading {reading:.3f} s "
        f"({1000 * reading / len(exchanges):.2f} ms each), labelling {labelling:.3f} s, "
        f"ratio {reading / labelling:.3f}"
    )


def growth() -> None:
    turns = [line for line in SAMPLE.splitlines()[2:] if line]
    forms = {
        "txt": "".join(f"{turn}\n" for turn in turns),
        "html": "".join(f"<p>{turn}</p>\n" for turn in turns),
        "vtt": "".join(f"00:01.000 --> 00:02.000\n{turn}\n\n" for turn in turns),
    }
    for suffix, text in forms.items():
        small, large = (reading_seconds(text.encode() * n, f"a.{suffix}") for n in (30, 300))
        print(f"{suffix}: ten times the input takes {large / small:.1f} times as long")


if __name__ == "__main__":
    paths = [path for path in map(Path, sys.argv[1:]) if path.suffix in {*SUFFIXES, ".json"}]
    against_labelling(
        {path.name: path.read_bytes() for path in paths} or {"a.txt": SAMPLE.encode()}
    )
    growth()
