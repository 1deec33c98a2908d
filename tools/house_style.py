"""The firm's house style, read by crewai-tools' FileReadTool from the tenant's own folder."""

from nexus.domain.record import Record
from nexus.governance.tenants import HOUSE_STYLE_FILE
from nexus.store.artifacts import ArtifactKind
from tools.context import Call
from tools.tool import NoArguments, Report, Tool


class HouseStyle(Record):
    text: str


def _read(call: Call, _: NoArguments) -> tuple[HouseStyle, Report]:
    from crewai_tools import FileReadTool

    # The model names no path, so it cannot reach the rate book in the same folder.
    folder = call.context.workspace.folder(call.context.run.tenant_id)
    reader = FileReadTool(file_path=HOUSE_STYLE_FILE, base_dir=str(folder), encoding="utf-8-sig")
    text = str(reader.run(file_path=HOUSE_STYLE_FILE))
    return HouseStyle(text=text), Report(summary=text)


READ_HOUSE_STYLE = Tool(
    "read_house_style",
    "How the firm writes.",
    NoArguments,
    ArtifactKind("style", HouseStyle),
    _read,
    timeout_s=120,
)
