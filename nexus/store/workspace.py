"""The one folder that holds a firm's database, settings, files and outbox."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, Engine

from nexus.clock import Clock, now
from nexus.errors import NotFound
from nexus.settings import Settings
from nexus.store.database import connect, migrate, transaction
from nexus.store.files import FileStore

DATABASE = "nexus.db"


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    home: Path
    engine: Engine
    clock: Clock

    @classmethod
    def create(cls, settings: Settings, clock: Clock = now) -> Self:
        """Open the workspace, making it first if need be."""
        home = settings.home.expanduser().resolve()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / DATABASE).touch(mode=0o600)
        engine = connect(home / DATABASE)
        migrate(engine)
        return cls(settings, home, engine, clock)

    @classmethod
    def open(cls, settings: Settings, clock: Clock = now) -> Self:
        if not (settings.home.expanduser() / DATABASE).is_file():
            raise NotFound(f"There is no workspace at {settings.home}. Run `nexus init`, or set NEXUS_HOME.")
        return cls.create(settings, clock)

    def read(self) -> AbstractContextManager[Connection]:
        """A connection that holds no lock between statements."""
        return self.engine.connect()

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction that excludes every other writer."""
        return transaction(self.engine)

    def folder(self, tenant: str) -> Path:
        """Where the tenant's editable settings are."""
        return self.home / "tenants" / tenant

    def files(self, tenant: str) -> FileStore:
        return FileStore(self.home / "files" / tenant)

    def run_folder(self, run_id: str) -> Path:
        return self.home / "runs" / run_id

    @property
    def outbox(self) -> Path:
        return self.home / "outbox"
