import typer

from nichewire.errors import Refusal
from nichewire_cli.app import app, target_of


@app.command()
def mcp(context: typer.Context) -> None:
    """Serve what is published to an AI assistant, read-only, over stdio."""
    from importlib.util import find_spec

    if find_spec("mcp") is None:
        raise Refusal('This needs the MCP SDK. In Nichewire\'s folder, run: pip install ".[mcp]"')
    from nichewire_cli.assistants import server

    server(target_of(context).home).run("stdio")
