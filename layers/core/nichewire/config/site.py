"""The settings of the site."""

from nichewire.config.fields import Address, Settings


class Publishing(Settings):
    site_url: Address | None = None
    """Where the whole site is served. On AWS, the stack's own address by default."""
    private: bool = False
    """A private niche has no pages."""
