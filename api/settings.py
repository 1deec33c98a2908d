"""The rate book, and its confirmation."""

from typing import Annotated

from fastapi import APIRouter, Body

from api.door import Who
from crews.use_cases import administration
from crews.use_cases.administration import RateBookState

router = APIRouter(tags=["rate book"])


@router.get("/ratebook")
def show_rate_book(who: Who) -> RateBookState:
    return administration.rate_book(who)


@router.post("/ratebook/confirm")
def confirm_rate_book(who: Who, version: Annotated[str, Body(embed=True)]) -> RateBookState:
    """`version` is that of the rate book that you saw."""
    return administration.confirm_rate_book(who, version)
