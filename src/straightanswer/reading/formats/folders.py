"""Choose among the files of a folder, so that no exchange is counted twice."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

# TheyWorkForYou republishes a corrected day under the next letter: ...-11a.xml, ...-11b.xml.
_EDITION = re.compile(r"(.*\d{4}-\d\d-\d\d)([a-z]?)\.xml", re.I)


def drop_superseded(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """Return the files that are worth reading, and a note for each of the others."""
    days = {
        path: (path.parent, found[1]) for path in paths if (found := _EDITION.fullmatch(path.name))
    }
    latest = {days[path]: path for path in sorted(days, key=lambda path: path.stem.lower())}
    sizes = {path: _size(path) for path in paths}
    files_of_size = Counter(sizes.values())
    first_with: dict[bytes | Path, Path] = {}
    notes = []
    # Of two copies, "talk.txt" is kept rather than "talk (1).txt".
    for path in sorted(paths, key=lambda path: len(path.name)):
        if path in days and latest[days[path]] != path:
            notes.append(f"Skipped {path}: superseded by {latest[days[path]].name}.")
            continue
        content = _digest(path) if sizes[path] and files_of_size[sizes[path]] > 1 else path
        if first_with.setdefault(content, path) != path:
            notes.append(f"Skipped {path}: a duplicate of {first_with[content].name}.")
    kept = set(first_with.values())
    return [path for path in paths if path in kept], notes


# A file that cannot be opened is kept, and reported when it is read.


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _digest(path: Path) -> bytes | Path:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return path
