"""Who keeps each base, and whether it is stale."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path

from pydantic import Field

from nexus.clock import SAST
from nexus.domain.english import counted, legible, some
from nexus.domain.knowledge.bases import Base
from nexus.domain.record import Record
from nexus.governance.tenants import KNOWLEDGE_FILE
from nexus.readers.documents import is_readable
from nexus.readers.settings_file import read_settings, starter
from nexus.store.catalogue import summarise
from nexus.store.files import is_shown, stamp
from nexus.store.knowledge import BaseStore, StoredDocument
from nexus.store.workspace import Workspace


class Upkeep(Record):
    owner: str = Field(min_length=1)
    refresh_days: int | None = Field(None, ge=1, le=36_500)


class _Bases(Record):
    catalogue: Upkeep
    standards: Upkeep
    templates: Upkeep
    pricing: Upkeep
    clients: Upkeep
    manuals: Upkeep


class BaseStatus(Upkeep):
    base: Base
    in_use: bool
    """It holds something, or has a folder to read."""
    documents: int
    chunks: int
    refreshed_at: datetime | None
    """Of the document that has gone longest without. For the catalogue, the newest price's date."""
    stale: str | None
    """Why it is, if it is."""


def status(store: BaseStore) -> BaseStatus:
    upkeep, changed = _upkeep(store), list[str]()
    with store.workspace.read() as connection:
        sources = store.sources(connection)
        if store.base is Base.CATALOGUE:
            count, chunks, newest = summarise(connection, store.tenant)
            refreshed_at = datetime.combine(date.fromisoformat(newest), time(), SAST) if newest else None
        else:
            documents = store.documents(connection)
            count, chunks, changed = len(documents), sum(d.chunks for d in documents), _changed(documents)
            changed += _unindexed(sources, documents)
            refreshed_at = min((document.refreshed_at for document in documents), default=None)
    age = store.workspace.clock() - refreshed_at if refreshed_at else timedelta()
    why = f"{some(changed, 3)} came, changed or went since it was indexed" if changed else None
    if upkeep.refresh_days and age > timedelta(days=upkeep.refresh_days):
        why = why or f"it dates from {refreshed_at:%Y-%m-%d}, over {counted(upkeep.refresh_days, 'day')} ago"
    cure = f"Its owner, {upkeep.owner}, should refresh it with `nexus ingest {store.base}`."
    return BaseStatus(
        **dict(upkeep),
        base=store.base,
        in_use=bool(count or sources),
        documents=count,
        chunks=chunks,
        refreshed_at=refreshed_at,
        stale=why and f"The {store.base} base is stale: {why}. {cure}",
    )


def staleness(workspace: Workspace, tenant: str, bases: Iterable[Base]) -> tuple[str, ...]:
    return tuple(filter(None, (status(BaseStore(workspace, tenant, base)).stale for base in bases)))


def _upkeep(store: BaseStore) -> Upkeep:
    own = store.workspace.folder(store.tenant) / KNOWLEDGE_FILE
    path = own if own.exists() else starter(KNOWLEDGE_FILE)
    upkeep: Upkeep = getattr(read_settings(path, _Bases).value, store.base)
    return upkeep


def _changed(documents: Sequence[StoredDocument]) -> list[str]:
    return [document.name for document in documents if document.path and not _is_as_read(document)]


def _unindexed(sources: Sequence[str], documents: Sequence[StoredDocument]) -> list[str]:
    """Only in the folders that it already reads from, since every search asks."""
    known = {document.path for document in documents if document.path}
    roots = {Path(source) for source in sources if source not in known}
    parents = map(Path, {path.rpartition(os.sep)[0] for path in known})
    new = []
    for folder in sorted(roots | {each for each in parents if not roots.isdisjoint(each.parents)}):
        with suppress(OSError):
            unknown = (entry.name for entry in os.scandir(folder) if entry.path not in known)
            new += sorted(legible(name) for name in unknown if is_shown(name) and is_readable(name))
    return new


def _is_as_read(document: StoredDocument) -> bool:
    path = Path(document.origin)
    try:
        if stamp(path) == document.stamp:
            return True
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == document.sha256
    except OSError:
        return False
