"""Checks niche files as the tick would compile them."""

import json
from collections.abc import Iterator, Mapping

from nichewire.config.files import ROOT, compile_niche, niche_keys, read_files
from nichewire.config.niche import Niche
from nichewire.config.problems import BrokenConfig, Problem
from nichewire.config.yaml import decode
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
            files = read_files(bucket, niches[name])
            niche = compile_niche(name, files)
            if problems := list(_model_problems(niche, files)):
                raise BrokenConfig(problems)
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


def _model_problems(niche: Niche, files: Mapping[str, bytes]) -> Iterator[Problem]:
    """What the tick accepts, but would make a model's work poor."""
    if niche.chain("score") and not niche.focus:
        main = next(key for key in files if key.startswith(f"{ROOT}{niche.name}/niche.y"))
        fix = 'Add "focus: ..." to say who reads this niche, what is in and what is out'
        yield Problem(main, 1, f"a model is set, and nothing tells it what matters. {fix}")
    described = {*niche.profiles, *(name.removeprefix("profiles/") for name in niche.prompts)}
    for profile in sorted({source.profile for source in niche.sources} - described - {""}):
        places = (
            (key, number)
            for key, body in files.items()
            for number, line in enumerate(decode(key, body).splitlines() if ".y" in key else (), 1)
            if "profile" in line and profile in line
        )
        file, line = next(places, (f"{ROOT}{niche.name}/", 1))
        yield Problem(file, line, f'a source has the profile "{profile}". Add it under "profiles"')


def niche_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Niche.model_json_schema()
    del schema["required"]  # sources may stand in files of their own
    return json.dumps(schema, indent=1, sort_keys=True) + "\n"
