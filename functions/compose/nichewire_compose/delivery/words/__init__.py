"""The text that delivery adds to the interface text."""

from nichewire.config.niche import Niche
from nichewire_compose.messages import Messages, messages_for


def words_for(niche: Niche) -> Messages:
    return messages_for(niche, __name__)
