"""Checks niche files as the tick would compile them."""

import json

from nichewire.config.files import ROOT, compile_niche, niche_keys, read_files
from nichewire.config.niche import Niche
from nichewire.config.problems import BrokenConfig
from nichewire.errors import Refusal
from nichewire.storage.ports import Bucket
from nichewire_cli.output import Output
from nichewire_cli.target import no_such_niche


def check_niches(bucket: Bucket, output: Output, only: str | None = None) -> bool:
    """Reports on each niche, and says whether all are good."""
    niches, good = niche_keys(bucket.list(ROOT)), True
    if only and only not in niches:
        raise no_such_niche(only, list(niches))
    if not niches:
        raise Refusal("There is no niche yet. Start one with `nichewire init NAME`.")
    for name in [only] if only else niches:
        try:
            niche = compile_niche(name, read_files(bucket, niches[name]))
        except BrokenConfig as broken:
            good = False
            for problem in broken.problems:
                output.say(str(problem), niche=name, ok=False, **vars(problem))
        else:
            count = len(niche.sources)
            output.say(
                f"{name}: good, with {count} source{'s' * (count > 1)}.", niche=name, ok=True, sources=count
            )
    return good


def niche_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Niche.model_json_schema()
    del schema["required"]  # sources may stand in files of their own
    return json.dumps(schema, indent=1, sort_keys=True) + "\n"
