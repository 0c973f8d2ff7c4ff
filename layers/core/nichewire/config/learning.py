"""The setting of what is learned from editors."""

from nichewire.config.fields import Settings


class Learning(Settings):
    learn_weights: bool = True
    """After ten decisions about a source's items, they move its scores by up to a quarter."""
