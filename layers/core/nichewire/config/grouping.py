"""The settings of group."""

from pydantic import Field

from nichewire.config.fields import Settings


class Clustering(Settings):
    hot_list: int = Field(default=10, ge=0, le=100)
    """How many events the hot list holds."""
