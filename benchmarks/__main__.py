"""Run every timing: python benchmarks [--data TABLE] [--peers PYTHON]

Each script here also runs by itself. TABLE holds real exchanges for the comparison with
DeBERTa; without it they are invented. PYTHON is an interpreter that has litellm and dspy.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import invented

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--data")
parser.add_argument("--peers")
given = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    scripts = {
        "interfaces": [],
        "local_speed": [given.data or invented.write(Path(folder, "rows.jsonl"), 3000)],
        "reading_speed": [],
        "llm_overhead": ["--peers", given.peers] if given.peers else [],
        "report_page": [],
        "scale": [],
    }
    for name, arguments in scripts.items():
        print(f"\n## {name}\n", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        subprocess.run([sys.executable, script, *arguments], check=True)
