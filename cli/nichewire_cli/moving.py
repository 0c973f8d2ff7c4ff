"""Takes a laptop's home to AWS. At no moment do both run, so nothing is sent or bought twice."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from nichewire.config.files import ROOT
from nichewire.errors import Refusal
from nichewire.local import local_home
from nichewire.records.hold import WHOLE_HOME, Hold
from nichewire.secrets import PLACEHOLDER
from nichewire.storage.ports import Bucket
from nichewire.storage.rows import DEPLOYMENT
from nichewire_cli.deploying import deploy_stack
from nichewire_cli.runner import taking_turns
from nichewire_cli.secret_store import store_secret
from nichewire_cli.syncing import check_before_sending
from nichewire_cli.target import Target
from nichewire_cli.transfer import export_home, hold, import_home, release
from nichewire_infra.settings import DEFAULT_STACK

NEARBY = re.compile(
    r"(?<![\w.-])(?:localhost|127(?:\.\d+){3}|10(?:\.\d+){3}|192\.168(?:\.\d+){2}|172\.(?:1[6-9]|2\d|3[01])(?:\.\d+){2}"
    r"|\[::1\]|[\w.-]+\.(?:local|lan|internal))(?![\w.-])"
)


def move_home(target: Target, settings: Sequence[str], *, ask: bool, deploy: bool = True) -> None:
    target.stack = target.stack or DEFAULT_STACK
    check_before_sending(target)
    old = local_home(target.folder)
    held = old.rows(Hold, DEPLOYMENT).get(WHOLE_HOME)
    if held and held.moved_to:
        raise Refusal(held.reason)
    lines = _config_lines(old.bucket)
    # Read now, so that a missing one stops the move before it starts.
    secrets = {
        found[1]: old.secrets.reveal(found[0])
        for line in lines.values()
        for found in PLACEHOLDER.finditer(line)
    }
    if deploy:
        # With no config to run on, the new stack stays paused until the import ends.
        deploy_stack(target, settings, ask=ask, seed=False)
    for name, value in secrets.items():
        store_secret(target, name, value)
    with taking_turns(target.folder), TemporaryDirectory() as folder:
        hold(old, "A move has not finished. Run `nichewire move` again.")
        try:
            export_home(old, Path(folder, "home.zip"))
            counts = import_home(target.home, Path(folder, "home.zip"))
        except Refusal:
            if not held:
                release(old)
            raise
        hold(
            old, f"This home has moved to the stack {target.stack}. Use --stack {target.stack}.", target.stack
        )
    for place, line in lines.items():
        if NEARBY.search(old.secrets.reveal(line)):
            target.output.say(
                f"{place}: AWS cannot reach this address, which is on your own network.", unreachable=place
            )
    address = target.home.site_url
    text = f"Moved {counts['rows']} rows, {counts['files']} files and {len(secrets)} secrets to {address}"
    target.output.say(text, site=address, secrets=len(secrets), **counts)


def _config_lines(bucket: Bucket) -> dict[str, str]:
    """Every line of YAML without its comment, by its file and number."""
    files = {key: bucket.get(key) for key in bucket.list(ROOT) if key.endswith((".yaml", ".yml"))}
    return {
        f"{key}:{number}": re.split(r"(?:^|\s)#", line)[0]
        for key, blob in files.items()
        if blob
        for number, line in enumerate(blob.body.decode(errors="replace").splitlines(), 1)
    }
