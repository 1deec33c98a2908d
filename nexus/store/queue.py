"""Puts work on DBOS's queue, in the caller's transaction: it is queued if and only if that commits."""

from enum import StrEnum
from typing import TYPE_CHECKING

from sqlalchemy import Connection

if TYPE_CHECKING:
    from dbos import EnqueueOptions

APPLICATION = "beie-nexus"
# DBOS's default is a hash of the code, which would strand queued work at every upgrade.
APPLICATION_VERSION = "1"


class Work(StrEnum):
    """Each is the name of a workflow, and of its queue."""

    PLAN = "plan"
    EXECUTE = "execute"
    DEADLINE = "deadline"


def enqueue(connection: Connection, work: Work, subject_id: str, delay_s: float = 0) -> None:
    from dbos import DBOSClient, DBOSPortableJSONSerializer

    options: EnqueueOptions = {"workflow_name": work, "queue_name": work, "app_version": APPLICATION_VERSION}
    if delay_s > 0:
        options["delay_seconds"] = delay_s
    client = DBOSClient(
        system_database_engine=connection.engine,
        serializer=DBOSPortableJSONSerializer(),
        application_name=APPLICATION,
        lazy=True,
    )
    client.enqueue_in_transaction(connection, options, subject_id)
    client.destroy()
