from typing import Annotated

import typer

from nichewire_cli.app import NicheName, app, target_of


@app.command()
def sources(context: typer.Context, niche: NicheName) -> None:
    """List a niche's sources and their health."""
    from nichewire.records.source import SourceState

    target = target_of(context)
    configured = target.niche(niche).sources
    states = target.home.rows(SourceState, niche).get_many(source.key for source in configured)
    rows = (
        {
            "name": source.label,
            "url": source.url,
            "health": state.health,
            "error": state.error or None,
            "next_poll": state.next_poll,
        }
        for source in configured
        for state in [states.get(source.key) or SourceState(id=source.key)]
    )
    target.output.table(rows, ("name", "health", "next_poll", "error"), "")


@app.command()
def preview(
    context: typer.Context,
    url: str,
    kind: str = "feed",
    timezone: Annotated[str, typer.Option(help="For dates without a zone.")] = "UTC",
) -> None:
    """Show every entry of a source as it is read, storing nothing."""
    from pydantic import ValidationError

    from nichewire.clock import real_time
    from nichewire.config.sources import Source
    from nichewire.errors import Refusal
    from nichewire.net.guard import endpoint
    from nichewire.records.source import SourceState
    from nichewire_collect.reading import read_source

    try:
        source = Source.model_validate({"url": url, "kind": kind, "timezone": timezone})
    except ValidationError as error:
        raise Refusal("\n".join(f"{each['loc'][0]}: {each['msg']}" for each in error.errors())) from None
    reading = read_source(
        source, url, SourceState(id=source.key), frozenset([endpoint(url)]), timezone, real_time()
    )
    rows = (
        {"url": each.link or None, "title": each.title, "published": each.published}
        for each in reading.entries or []
    )
    target_of(context).output.table(rows, ("published", "title", "url"), "The source has no entries.")
