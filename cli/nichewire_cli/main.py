"""Starts the command line, and turns any failure into a sentence."""

import importlib
import os
import pkgutil
import sys

from nichewire.errors import Refusal
from nichewire_cli import commands
from nichewire_cli.app import app


def main(arguments: list[str] | None = None) -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    try:
        app(_global_options_first(sys.argv[1:] if arguments is None else arguments), prog_name="nichewire")
    except Exception as error:
        if os.environ.get("NICHEWIRE_TRACEBACK"):
            raise
        print(_sentence(error), file=sys.stderr)
        sys.exit(1)


def _global_options_first(arguments: list[str]) -> list[str]:
    """People type `--json` and `--home` after the command as readily as before it."""
    first, rest, remaining = [], [], iter(arguments)
    for argument in remaining:
        if argument == "--":
            rest += [argument, *remaining]
        elif argument in ("--home", "--stack"):
            first += [argument, next(remaining, "")]
        elif argument == "--json" or argument.startswith(("--home=", "--stack=")):
            first.append(argument)
        else:
            rest.append(argument)
    return first + rest


def _sentence(error: Exception) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Check the path and its permissions."
    if type(error).__module__.startswith(("botocore", "pynamodb")):
        return f"AWS refused: {error}. Check your credentials and region (AWS_PROFILE, AWS_DEFAULT_REGION)."
    return f"{type(error).__name__}: {error}\nTo see where, run again with NICHEWIRE_TRACEBACK=1."
