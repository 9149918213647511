"""What the model does in a conversation, and what came of it."""

import re
from dataclasses import dataclass, field

# In a shell line, this stands for the token of the last publish that stopped at the gate.
TOKEN = "THE_TOKEN"


@dataclass
class Step:
    """One tool call, in no client's spelling. `action` names a method of a client."""

    action: str
    arguments: dict
    person_agrees: bool = False
    questions: list[str] = field(default_factory=list)  # What the client asked the person.
    answer: str | None = None  # What the client told the model.


def shell(line, person_agrees=False, **options):
    return Step("shell", {"line": line, **options}, person_agrees)


def read(path):
    return Step("read", {"path": str(path)})


def create(path, text):
    return Step("create", {"path": str(path), "text": text})


def edit(path, old, new):
    return Step("edit", {"path": str(path), "old": old, "new": new})


def mcp(tool, person_agrees=False, **arguments):
    return Step("mcp", {"tool": tool, "arguments": arguments}, person_agrees)


class Script:
    """Hands out the steps in turn. A request that a client repeats gets the same step again."""

    def __init__(self, steps):
        self.steps = steps
        self.is_over = False
        self._current = 0

    def ask_person(self, question):
        step = self.steps[self._current]
        step.questions.append(question)
        return step.person_agrees

    def next_step(self, answers):
        """`answers` maps the numbers of steps to their results. Returns (number, step) or None."""
        for number, answer in answers.items():
            if self.steps[number].answer is None:
                self.steps[number].answer = answer
        for number, step in enumerate(self.steps):
            # After a no, a client may end the turn and never tell the model.
            was_declined = step.questions and not step.person_agrees
            if step.answer is None and not was_declined:
                self._current = number
                self._fill_in_token(step)
                return number, step
        self.is_over = True
        return None

    def _fill_in_token(self, step):
        told = " ".join(each.answer or "" for each in self.steps)
        tokens = re.findall(r"--confirm ([0-9a-f]{8,})", told)
        if tokens and step.action == "shell":
            step.arguments["line"] = step.arguments["line"].replace(TOKEN, tokens[-1])
