"""Load and search suppliers' price lists."""

from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy import Connection

from crews.use_cases.caller import Caller
from ingest.catalogue import ingest_catalogue, remove_supplier
from ingest.sources import IngestReport
from knowledge.catalogue import Catalogue, Hit
from nexus.domain.money import VatTable
from nexus.domain.record import Record
from nexus.governance import audit
from nexus.governance.actions import CATALOGUE, catalogue_version
from nexus.governance.people import WORKERS
from nexus.governance.tenants import VAT_FILE
from nexus.readers.settings_file import read_settings


class Hits(Record):
    hits: list[Hit]


def ingest(
    caller: Caller,
    paths: Sequence[Path],
    supplier: str | None,
    progress: Callable[[int, int], None] | None = None,
) -> IngestReport:
    caller.permit(WORKERS, "change the catalogue")
    workspace, record = caller.workspace, _recorder(caller, "catalogue.ingested")
    today, vat = workspace.clock().date(), read_settings(workspace.folder(caller.tenant) / VAT_FILE, VatTable)
    return ingest_catalogue(
        workspace,
        caller.tenant,
        paths,
        supplier=supplier,
        today=today,
        vat=vat.value,
        progress=progress,
        record=record,
    )


def remove(caller: Caller, supplier: str) -> IngestReport:
    caller.acting_as(WORKERS, "remove a supplier")
    return remove_supplier(
        caller.workspace, caller.tenant, supplier, record=_recorder(caller, "catalogue.removed")
    )


def search(caller: Caller, queries: Sequence[str], k: int) -> list[Hits]:
    return [Hits(hits=hits) for hits in Catalogue.open(caller.workspace, caller.tenant).search(queries, k)]


def _recorder(caller: Caller, action: str) -> Callable[[Connection, IngestReport], None]:
    def record(connection: Connection, _: IngestReport) -> None:
        entry = audit.Entry(
            timestamp=caller.workspace.clock(),
            tenant_id=caller.tenant,
            action_type=action,
            subject_id=CATALOGUE,
            actor_id=caller.person.id if caller.person else None,
            output_hash=catalogue_version(connection, caller.tenant),
        )
        audit.record(connection, entry)

    return record
