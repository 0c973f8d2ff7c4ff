"""A home in memory that reads what it may from the real one, and writes nothing to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from nichewire.ids import digest
from nichewire.storage.ports import EVERYTHING, Blob, Bucket, Index, Row, Span, Table
from nichewire.storage.sqlite import SqliteTable

# The real pipeline met its materials tick by tick. A replay meets a day's at once, and must keep that order.
IN_ORDER_OF_ARRIVAL = ("#analyze", "#judge", "#group")


class ScratchTable(SqliteTable):
    def __init__(self, real: Table, borrowed: set[str], turns: Mapping[str, int]) -> None:
        """Rows of the `borrowed` partitions are read from `real`. `turns` is each material's, by its id."""
        super().__init__(":memory:")
        self._real, self._borrowed, self._turns = real, borrowed, turns

    def get(self, partition: str, keys: Sequence[str]) -> dict[str, Row]:
        own = super().get(partition, keys)
        return self._real.get(partition, keys) | own if partition in self._borrowed else own

    def lookup(self, index: Index, partition: str, span: Span = EVERYTHING) -> list[str]:
        keys = super().lookup(index, partition, span)
        return sorted(keys, key=self._turns.__getitem__) if partition.endswith(IN_ORDER_OF_ARRIVAL) else keys


@dataclass(eq=False)
class ScratchBucket:
    real: Bucket
    borrows: Callable[[str], bool]  # by key
    blobs: dict[str, Blob] = field(default_factory=dict)

    def get(self, key: str) -> Blob | None:
        return self.blobs.get(key) or (self.real.get(key) if self.borrows(key) else None)

    def put(
        self,
        key: str,
        body: bytes,
        *,
        content_type: str = "",
        cache_control: str = "",
        etag: str | None = None,
    ) -> bool:
        if etag is not None and etag != (old.etag if (old := self.get(key)) else ""):
            return False
        self.blobs[key] = Blob(body, digest(key, str(hash(body))))
        return True

    def list(self, prefix: str) -> dict[str, str]:
        return {key: blob.etag for key, blob in sorted(self.blobs.items()) if key.startswith(prefix)}

    def delete(self, key: str) -> None:
        self.blobs.pop(key, None)
