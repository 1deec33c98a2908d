"""The actions that are hard to undo: what each rests on, and what must hold before it."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, Generic, TypeVar

from sqlalchemy import Connection, select

from nexus.domain.letter import EmailAddress, OneLine
from nexus.domain.record import Record
from nexus.governance.confirmations import is_confirmed
from nexus.governance.policy import Tier
from nexus.governance.tenants import FIRM_FILE, RATE_BOOK_FILE, VAT_FILE
from nexus.readers.settings_file import settings_version
from nexus.store.files import StoredFile
from nexus.store.tables import catalogue_versions
from nexus.store.workspace import Workspace

A = TypeVar("A", bound=Record)

Basis = dict[str, str]
"""The version of each record that a proposal rests on."""

CATALOGUE = "catalogue"
UNCONFIRMED = "The rate book is not confirmed. Check it, then run `nexus ratebook confirm`."


@dataclass(frozen=True)
class Action(Generic[A]):
    name: str
    floor: Tier
    """No policy can set a lower tier."""
    arguments: type[A]
    basis: Callable[[Workspace, Connection, str], Basis]
    objections: Callable[[Workspace, Connection, str, A], Iterator[str]]


class Letter(Record):
    sender_name: OneLine
    sender: EmailAddress
    to: EmailAddress
    subject: OneLine
    body: str
    attachments: tuple[StoredFile, ...]


class QuoteLetter(Letter):
    quote: StoredFile
    """The priced quote behind the letter. It is checked, and never attached."""
    valid_until: date


def catalogue_version(connection: Connection, tenant: str) -> str:
    return connection.scalar(select(catalogue_versions.c.version).filter_by(tenant_id=tenant)) or ""


def _quote_basis(workspace: Workspace, connection: Connection, tenant: str) -> Basis:
    folder = workspace.folder(tenant)
    settings = {name: settings_version(folder / name) for name in (FIRM_FILE, RATE_BOOK_FILE, VAT_FILE)}
    return settings | {CATALOGUE: catalogue_version(connection, tenant)}


def _quote_objections(
    workspace: Workspace, connection: Connection, tenant: str, letter: QuoteLetter
) -> Iterator[str]:
    files = workspace.files(tenant)
    if not json.loads(files.get(letter.quote))["complete"]:
        yield "The quote has lines that are neither priced nor excluded."
    if workspace.clock().date() > letter.valid_until:
        yield f"The quote lapsed on {letter.valid_until}."
    version = settings_version(workspace.folder(tenant) / RATE_BOOK_FILE)
    if not is_confirmed(connection, tenant, RATE_BOOK_FILE, version):
        yield UNCONFIRMED
    for attachment in letter.attachments:
        files.get(attachment)


SEND_QUOTE = Action("send_quote", Tier.T2, QuoteLetter, _quote_basis, _quote_objections)

ACTIONS: dict[str, Action[Any]] = {action.name: action for action in (SEND_QUOTE,)}
