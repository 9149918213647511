"""A client's standard input and output: JSON lines, with JSON-RPC on top."""

import json
import subprocess
from contextlib import contextmanager, suppress


class Pipe:
    """`answer(method, parameters)` gives the result of a request that the client makes."""

    def __init__(self, process, answer):
        self._process = process
        self._answer = answer
        self._requests = 0

    def send(self, **message):
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def messages(self):
        for line in self._process.stdout:
            print(line[:2000].rstrip(), flush=True)  # A failing test shows the end of this.
            if not line.startswith("{"):
                continue
            message = json.loads(line)
            if "method" in message and "id" in message:
                result = self._answer(message["method"], message["params"])
                self.send(jsonrpc="2.0", id=message["id"], result=result)
            else:
                yield message
        raise RuntimeError("the client ended early")

    def call(self, method, **parameters):
        self._requests += 1
        self.send(jsonrpc="2.0", id=self._requests, method=method, params=parameters)
        reply = next(each for each in self.messages() if each.get("id") == self._requests)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]


@contextmanager
def piped(command, answer=None):
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    )
    yield Pipe(process, answer)
    # The end of its input tells a client to finish its transcript and leave. One that stays
    # ends with the namespace.
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=20)
