"""The editors' decisions in force, as every stage reads them."""

from nichewire.home import Home
from nichewire.records.decision import Decision, Rulings, rulings


def standing_of(home: Home, niche: str) -> Rulings:
    return rulings(home.rows(Decision, niche).range())
