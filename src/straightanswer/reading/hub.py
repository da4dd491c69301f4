"""The QEvasion benchmark (Thomas et al., 2024), from the Hugging Face hub or its cache."""

from pathlib import Path

from straightanswer.core.errors import InputError
from straightanswer.core.settings import suggest
from straightanswer.reading.sources import Source

PREFIX = "qevasion:"
REPOSITORY = "ailsntua/QEvasion"
# The competition's development set is the hub's "test" split.
_HUB_SPLITS = {"train": "train", "dev": "test"}


def benchmark_sources(name: str) -> list[Source]:
    """Return the files behind `qevasion:train` or `qevasion:dev`, downloading them once."""
    from huggingface_hub import snapshot_download

    split = name.removeprefix(PREFIX)
    if split not in _HUB_SPLITS:
        raise InputError(f"{name}: no such split. {suggest(split, _HUB_SPLITS)}")
    pattern = f"*{_HUB_SPLITS[split]}*.parquet"
    advice = f"Check the connection, or download {REPOSITORY} yourself and name the file."
    try:
        folder = snapshot_download(REPOSITORY, repo_type="dataset", allow_patterns=pattern)
    except Exception as error:  # The client's errors share no base class.
        cause = type(error).__name__
        raise InputError(f"{name}: cannot be fetched from the hub ({cause}). {advice}") from error
    if files := sorted(Path(folder).rglob(pattern)):
        return [Source(name, path) for path in files]
    raise InputError(f"{name}: the hub's copy has no file for this split. {advice}")
