"""The settings of delivery."""

from nichewire.config.fields import Settings


class Delivering(Settings):
    approval: bool = False
    """With true, an edition waits as a draft for `nichewire approve`."""
