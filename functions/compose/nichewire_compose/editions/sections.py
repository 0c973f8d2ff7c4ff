"""Sorts an edition's entries into sections. The lead and the highlights stand above them."""

from collections import Counter
from collections.abc import Sequence

from nichewire.config.editions import EVERY_OTHER_CATEGORY, SectionPlan
from nichewire.records.edition import Edition, Entry, Section

# Without config, headings help only if there are several, and each has more than one entry under it.
FEWEST_ENTRIES = 2
FEWEST_SECTIONS = 2


def planned_section(category: str, plans: Sequence[SectionPlan]) -> SectionPlan | None:
    for wanted in (category.casefold(), EVERY_OTHER_CATEGORY):
        for plan in plans:
            if wanted in map(str.casefold, plan.categories or (plan.name,)):
                return plan
    return None


def with_sections(edition: Edition, plans: Sequence[SectionPlan]) -> Edition:
    """An entry that fits no section has none, and follows those that do."""
    if not plans:
        sizes = Counter(each.category for each in edition.entries if each.role == "entry" and each.category)
        plans = [SectionPlan(name=name) for name, size in sizes.items() if size >= FEWEST_ENTRIES]
        plans = plans if len(plans) >= FEWEST_SECTIONS else []

    def sorted_in(entry: Entry) -> Entry:
        plan = planned_section(entry.category, plans)
        return entry.but(section=plan.name if plan else "")

    sections = tuple(Section(name=plan.name) for plan in plans)
    return tidied(edition.but(entries=tuple(map(sorted_in, edition.entries)), sections=sections))


def tidied(edition: Edition) -> Edition:
    """No section is empty, and no entry names a section that is not there."""
    used = {entry.section for entry in edition.entries if entry.role == "entry"}
    sections = tuple(section for section in edition.sections if section.name in used)
    names = {section.name for section in sections}
    entries = tuple(each if each.section in names else each.but(section="") for each in edition.entries)
    return edition.but(entries=entries, sections=sections)


def entries_of(edition: Edition, section: Section) -> list[Entry]:
    return [entry for entry in edition.entries if entry.role == "entry" and entry.section == section.name]
