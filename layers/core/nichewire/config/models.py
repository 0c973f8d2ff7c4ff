"""The settings of models and of what they may spend."""

from nichewire.config.fields import Settings


class Judging(Settings):
    focus: str = ""
    """Who reads this niche, what is in and what is out. Told to the model."""
    prompts: dict[str, str] = {}
    """The niche's `prompts/NAME.md` files, by name."""
