"""The documents of the knowledge bases, and their chunks."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "knowledge_sources",
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("tenants.id"), primary_key=True),
        sa.Column("base", sa.Text(), primary_key=True),
        sa.Column("path", sa.Text(), primary_key=True),
    )
    op.create_table(
        "knowledge_documents",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("tenants.id"), nullable=False),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("path", sa.Text()),
        *(
            sa.Column(name, sa.Text(), nullable=False)
            for name in ("name", "sha256", "stamp", "recipe", "title", "designation")
        ),
        sa.Column("scanned_pages", sa.JSON(), nullable=False),
        sa.Column("dated", sa.Date(), nullable=False),
        sa.Column("chunks", sa.Integer(), nullable=False),
        sa.Column("refreshed_at", sa.DateTime(), nullable=False),
    )
    op.create_index("knowledge_documents_by_base", "knowledge_documents", ["tenant_id", "base"])
    op.create_table(
        "knowledge_chunks",
        sa.Column("document_id", sa.Text(), sa.ForeignKey("knowledge_documents.id"), primary_key=True),
        sa.Column("position", sa.Integer(), primary_key=True),
        sa.Column("chunk", sa.Text(), nullable=False),
    )
    op.create_table(
        "knowledge_editions",
        sa.Column("tenant_id", sa.Text(), sa.ForeignKey("tenants.id"), primary_key=True),
        sa.Column("base", sa.Text(), primary_key=True),
        sa.Column("embedder", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
    )
