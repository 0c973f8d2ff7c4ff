"""The settings of group."""

from pydantic import Field

from nichewire.config.fields import Settings


class Clustering(Settings):
    hot_list: int = Field(default=10, ge=0, le=100)
    """How many events the hot list holds."""
    embedding_threshold: float = Field(default=0.5, gt=0, le=1)
    """How alike two embeddings must be to join reports across languages: 0 is unrelated, 1 the same."""
