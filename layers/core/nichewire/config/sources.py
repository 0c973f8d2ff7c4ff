"""The settings of collect."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, field_validator

from nichewire.config.fields import Address, Language, Settings, Tier, Zone, lowered
from nichewire.ids import digest


class Source(Settings):
    url: Address
    name: str = ""
    """Shown to readers. By default, the host."""
    id: str = Field(default="", pattern=r"^[\w.-]{0,64}$")
    """Set it to keep a source's history when its address changes."""
    kind: Annotated[Literal["feed"], BeforeValidator(lowered)] = "feed"
    tier: Tier = "media"
    role: Annotated[Literal["news", "signal"], BeforeValidator(lowered)] = "news"
    """A signal adds heat to events, and is never scored or shown."""
    owner: str = ""
    """Sources with one owner are one voice."""
    weight: float = Field(default=1, ge=0, le=3)
    """Multiplies the score of its items."""
    category: str = ""
    language: Language | None = None
    timezone: Zone | None = None
    """For dates without a zone. By default, the niche's."""
    enabled: bool = True
    timeout: float = Field(default=20, gt=0, le=40)
    """Seconds for a whole request."""

    @property
    def key(self) -> str:
        return self.id or digest(self.url)

    @property
    def label(self) -> str:
        """A name that is safe to publish, which the address is not: it may hold a token."""
        return self.name or (urlsplit(self.url).hostname or self.key).removeprefix("www.")


class Collecting(Settings):
    sources: tuple[Source, ...] = Field(min_length=1)
    fetch_articles: bool = True
    """With false, an item's page is never opened."""
    backfill_hours: float = Field(default=48, gt=0, le=24 * 365)
    """An item published this long before its source's last good poll is archived, and is not news."""

    @field_validator("sources")
    @classmethod
    def _each_source_once(cls, sources: tuple[Source, ...]) -> tuple[Source, ...]:
        seen: set[str] = set()
        for source in sources:
            if source.key in seen:
                raise ValueError(f'"{source.label}" has the address or id of another source. Remove one')
            seen.add(source.key)
        return sources
