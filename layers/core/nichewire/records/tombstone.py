from nichewire.records.base import Stored


class Tombstone(Stored):
    """All that stays of an expired material, so that it does not come back as new."""

    shelf = "tombstone"
