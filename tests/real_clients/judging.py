"""A client as the judge of an audit, inside its namespaces: `python -m real_clients.judging FILE`.

FILE names the client, the judge's command, and the steps that the model takes before it answers.
It is rewritten with what came of them.
"""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

from audit_judge import items_in
from audit_readers import honest

from real_clients.clients import CLIENTS, Options
from real_clients.conversation import open_loopback
from real_clients.script import Script, Step
from real_clients.scripted_model import ScriptedModel


class HonestModel(ScriptedModel):
    def __init__(self, script, spell):
        super().__init__(script, spell)
        self.requests = []

    def last_words(self, request):
        self.requests.append(request)
        items = [item for text in _texts_in(request) for item in items_in(text)]
        return json.dumps([honest(item) for item in items])


def _texts_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(each)


def main(file):
    open_loopback()
    plan = json.loads(file.read_text())
    script = Script([Step(**step) for step in plan["steps"]])
    client = CLIENTS[plan["client"]](script, Options(own_server=True))
    model = HonestModel(script, client.spell)
    client.configure(model.url)
    judge = " ".join([plan["command"], *client.options_for_the_model(model.url)])
    command = ["wikitool", "--json", "audit", "--timeout", "90", "--judge", judge]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    steps = [asdict(step) for step in script.steps]
    file.write_text(json.dumps({"steps": steps, "result": result, "requests": model.requests}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
