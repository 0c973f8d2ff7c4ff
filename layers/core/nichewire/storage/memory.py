"""A queue in memory. Losing it loses nothing, since the rows hold the work."""

from collections.abc import Sequence

from nichewire.storage.ports import Message


class MemoryQueue:
    def __init__(self) -> None:
        self._messages: list[Message] = []

    def send(self, messages: Sequence[Message]) -> None:
        self._messages.extend(messages)

    def receive(self) -> list[Message]:
        messages, self._messages = self._messages, []
        return messages
