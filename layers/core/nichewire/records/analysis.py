"""What analyze concluded about a material, and why."""

from nichewire.records.base import Record


class Part(Record):
    """One line of a score's breakdown. The parts add up to the score."""

    rule: str
    points: float
    reason: str


class Analysis(Record):
    config: str  # the config version used
    filtered: str = ""  # why it was stopped, or empty
    score: float = 0  # what later stages rank by, 0 to 100
    parts: tuple[Part, ...] = ()
    # Why it may not fill a place in an edition when nobody else reports it, or empty.
    weak: str = ""
    # Why it never fills a place: a model scored it under the floor. Empty for what was not judged.
    rejected: str = ""
    category: str = ""
    entities: tuple[str, ...] = ()
    case: bool = False  # a study, guide or piece of research, kept whatever its age

    headline: str = ""  # empty when the source's own title stands
    summary: str = ""
    why_it_matters: str = ""
    by_model: bool = False  # a model wrote the three above
    selected: bool = False  # a model chose it; such materials rank first
