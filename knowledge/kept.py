"""What is costly to open stays open, while it is current and among the most recently used."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Kept(Generic[T]):
    def __init__(self, most: int) -> None:
        self._most = most
        self._slots: dict[Hashable, tuple[object, T]] = {}
        self._lock = threading.Lock()

    def get(self, slot: Hashable, version: object, make: Callable[[], T]) -> T:
        with self._lock:
            held = self._slots.get(slot)
        if held is None or held[0] != version:
            held = version, make()
        with self._lock:
            self._slots.pop(slot, None)
            self._slots[slot] = held
            if len(self._slots) > self._most:
                del self._slots[next(iter(self._slots))]
        return held[1]
