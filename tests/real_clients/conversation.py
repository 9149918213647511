"""One conversation, inside its namespaces: `python -m real_clients.conversation FILE`.

FILE names the client, its options and the steps. It is rewritten with what came of them.
"""

import json
import socket
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from real_clients.clients import CLIENTS, Options
from real_clients.script import Script, Step
from real_clients.scripted_model import ScriptedModel


def open_loopback():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("a client is only started in a network namespace that has nothing but loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def main(file):
    open_loopback()
    plan = json.loads(file.read_text())
    script = Script([Step(**step) for step in plan["steps"]])
    client = CLIENTS[plan["client"]](script, Options(**plan["options"]))
    model = ScriptedModel(script, client.spell)
    client.converse(model.url)
    if not script.is_over:
        sys.exit("the client stopped before the script's end")
    steps = [asdict(step) for step in script.steps]
    file.write_text(json.dumps({"steps": steps, "first_request": model.first_request}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
