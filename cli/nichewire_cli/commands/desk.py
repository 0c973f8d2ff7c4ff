from getpass import getuser
from typing import Annotated

import typer

from nichewire_cli.app import app, target_of


@app.command()
def desk(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")] = 0,
    by: Annotated[str, typer.Option(metavar="NAME", help="Who decides. [default: your login]")] = "",
) -> None:
    """Open the editor's pages, on loopback."""
    import gc
    import signal
    import threading

    from nichewire_cli.desk.serving import desk_open
    from nichewire_cli.editing.deciding import signature

    target, stopping = target_of(context), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with desk_open(target, signature(by or getuser()), port) as address:
        gc.freeze()  # or every few pages would wait while all that is loaded is searched for garbage
        text = f"The desk is at {address} until Ctrl-C. The address holds its key, so keep it to yourself."
        target.output.say(text, desk=address)
        while not stopping.wait(0.2):
            pass
