"""Every function, with what it needs. Its role grants this and no more."""

from dataclasses import dataclass

from nichewire.home import Stage


@dataclass(frozen=True)
class Function:
    name: str
    handler: str
    layers: tuple[str, ...]  # besides the core and base, which all have
    memory: int
    seconds: int = 240
    queue: Stage | None = None
    wakes: tuple[Stage, ...] = ()
    reads: tuple[str, ...] = ()  # folders of the private bucket, besides snapshots
    writes: tuple[str, ...] = ()
    writes_site: bool = False
    secrets: bool = True

    @property
    def package(self) -> str:
        return self.handler.partition(".")[0]


FUNCTIONS = (
    Function(
        "tick",
        "nichewire_collect.handler.tick_handler",
        layers=("reading",),
        memory=512,
        seconds=120,
        wakes=("collect", "analyze", "group", "compose"),
        reads=("niches",),
        writes=("snapshots",),
        secrets=False,
    ),
    Function(
        "collect",
        "nichewire_collect.handler.handler",
        layers=("reading",),
        memory=1024,
        queue="collect",
        wakes=("analyze",),
        writes=("text", "inbox", "cache/collect"),
    ),
    Function(
        "analyze",
        "nichewire_analyze.handler.handler",
        layers=(),
        memory=512,
        queue="analyze",
        wakes=("group",),
        reads=("text",),
        writes=("cache/analyze",),
    ),
    Function(
        "group",
        "nichewire_group.handler.handler",
        layers=("numbers",),
        memory=1024,
        queue="group",
        wakes=("compose",),
        reads=("text",),
        writes=("cache/group",),
    ),
    Function(
        "compose",
        "nichewire_compose.handler.handler",
        layers=("publishing",),
        memory=1024,
        queue="compose",
        reads=("text",),
        writes=("editions", "cache/compose"),
        writes_site=True,
    ),
)
