"""The files that an ingest is given, and what it reports."""

from collections.abc import Sequence
from pathlib import Path

from nexus.domain.record import Record
from nexus.errors import BadInput


class Failure(Record):
    source: str
    reason: str


class IngestReport(Record):
    documents: int
    """The files that were read."""
    chunks: int
    """What those files hold. Each row of a price list is one."""
    embedded: int
    """The texts that this call embedded."""
    added: int = 0
    changed: int = 0
    removed: int = 0
    total: int = 0
    """The chunks that the base now holds."""
    suppliers: tuple[str, ...] = ()
    """For the catalogue, whose lists the files were taken to be."""
    warnings: tuple[str, ...] = ()
    failed: tuple[Failure, ...] = ()


def find_files(paths: Sequence[Path]) -> list[Path]:
    """Each file once, with folders opened out. Hidden files and Office's lock files are not documents."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise BadInput(f"There is no file or folder at {path}.")
        inside = (
            [path] if not path.is_dir() else [each for each in sorted(path.rglob("*")) if _shown(each, path)]
        )
        if not inside:
            raise BadInput(f"The folder {path} holds no files.")
        for file in inside:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _shown(path: Path, folder: Path) -> bool:
    return path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
