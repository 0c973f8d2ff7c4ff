import subprocess
import sys

SCRIPT = """
import sys
from importlib import import_module

from nichewire_compose.delivery import channels, handler
from nichewire_compose.delivery.chat import handler

idle = set(sys.modules)
for kind in channels.ADAPTERS:
    import_module(f"{channels.__name__}.{kind}")
print(*idle & {"apprise", "boto3", "jinja2", "google.auth", "openai"})
absent = {"pagefind", "nichewire_compose.site", "numpy", "lxml", "ruamel.yaml", "xlsxwriter"}
print(*sys.modules.keys() & absent)
"""


def test_deliver_and_chat_start_light_and_import_only_what_their_layer_has():
    ran = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)

    assert ran.stdout.split() == []
