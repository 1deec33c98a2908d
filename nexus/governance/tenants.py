"""Tenants: firms that share a workspace and see nothing of each other."""

import re
import shutil

from sqlalchemy import Connection, select

from nexus.errors import BadInput, Conflict
from nexus.governance import audit, people
from nexus.governance.people import Credentials, Person, Role
from nexus.readers.settings_file import starter
from nexus.store.tables import tenants
from nexus.store.workspace import Workspace

FIRM = "firm"
SAMPLE = "sample"

FIRM_FILE = "firm.toml"
POLICY_FILE = "policy.toml"
RATE_BOOK_FILE = "ratebook.toml"
VAT_FILE = "vat.toml"
HOUSE_STYLE_FILE = "house-style.md"
KNOWLEDGE_FILE = "knowledge.toml"


def names(connection: Connection) -> list[str]:
    return list(connection.scalars(select(tenants.c.id).order_by(tenants.c.id)))


def add(workspace: Workspace, connection: Connection, tenant: str, by: Person | None) -> Credentials:
    """Make the tenant, its starter settings and its first administrator."""
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,38}[a-z0-9]", tenant):
        raise BadInput("A tenant's name is 2 to 40 lower-case letters, digits and hyphens.")
    if tenant in names(connection):
        raise Conflict(f"The tenant '{tenant}' already exists.")
    at = workspace.clock()
    row = {"id": tenant, "created_at": at, "audit_length": 0, "audit_head": audit.GENESIS}
    connection.execute(tenants.insert(), row)
    folder = workspace.folder(tenant)
    folder.mkdir(parents=True, exist_ok=True)
    for name in (FIRM_FILE, POLICY_FILE, RATE_BOOK_FILE, VAT_FILE, HOUSE_STYLE_FILE, KNOWLEDGE_FILE):
        if not (folder / name).exists():
            shutil.copyfile(starter(name), folder / name)
    return people.add(connection, tenant, "admin", [Role.ADMIN], by, at)
