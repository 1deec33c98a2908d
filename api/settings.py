"""What a quote rests on: the catalogue and the rate book."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Body, Form, Query, UploadFile

from api.door import Who
from crews.use_cases import administration, catalogue
from crews.use_cases.administration import RateBookState
from crews.use_cases.runs import Upload
from ingest.sources import IngestReport
from nexus.store.files import plain_name

router = APIRouter(tags=["catalogue and rate book"])


@router.post("/knowledge/catalogue/ingest")
def ingest_price_list(
    who: Who, file: UploadFile, supplier: Annotated[str | None, Form(max_length=100)] = None
) -> IngestReport:
    upload = Upload.read(plain_name(file.filename or ""), file.file)
    with TemporaryDirectory() as folder:
        path = Path(folder) / upload.name
        path.write_bytes(upload.content)
        return catalogue.ingest(who, [path], supplier)


@router.get("/knowledge/catalogue/search")
def search_catalogue(who: Who, q: str, k: Annotated[int, Query(ge=1, le=100)] = 5) -> catalogue.Hits:
    return catalogue.search(who, [q], k)[0]


@router.get("/ratebook")
def show_rate_book(who: Who) -> RateBookState:
    return administration.rate_book(who)


@router.post("/ratebook/confirm")
def confirm_rate_book(who: Who, version: Annotated[str, Body(embed=True)]) -> RateBookState:
    """`version` is that of the rate book that you saw."""
    return administration.confirm_rate_book(who, version)
