"""A judge for `audit --judge`, as a program: `python audit_judge.py FOLDER MANNER...`.

It answers its first batch in the first manner, and so on; the last manner holds from there on.
It notes each call in FOLDER/calls.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from audit_readers import honest


def items_in(prompt):
    return [json.loads(line) for line in prompt.split("\n") if line.startswith('{"key":')]


def wrapped_as_by_ollama(text):
    shown, column, word = [], 0, ""
    for letter in text:
        if column == 75:
            shown.append((f"\x1b[{len(word)}D" if word else "") + f"\x1b[K\n{word}")
            column = len(word)
        shown.append(letter)
        column, word = column + 1, "" if letter == " " else word + letter
    return "".join(shown)


def reply(manner, items, folder):
    answers = [honest(item) for item in items]
    listed = json.dumps(answers)
    lazy = json.dumps([{"key": item["key"], "verdict": "partly"} for item in items])
    if manner == "hanging":
        child = subprocess.Popen(["sleep", "120"])
        (folder / "draft").write_text(f"{os.getpid()} {child.pid}")
        (folder / "draft").rename(folder / "hanging")
        child.wait()
    if manner == "failing" or (manner == "choking" and (folder / "word").read_text() in str(items)):
        sys.exit("the service is overloaded")
    while manner == "flooding":
        print("again " * 10_000)
    return {
        "prose": "They all look right to me.",
        "half": json.dumps(answers[::2]),
        "lazy": lazy,
        "fenced": f"Here you are:\n```json\n{json.dumps(answers, indent=2)}\n```\nAnything else?",
        "coloured": "\x1b]0;title\a" + listed.replace('"key"', '\x1b[1;34m"key"\x1b[0m'),
        "wrapped": wrapped_as_by_ollama(listed),
        "thinking": f"Thinking...\nPerhaps {lazy}\n...done thinking.\n\n"
        + "".join(f"- {json.dumps(each)}\n".replace('"key"', "key") for each in answers),
        "unfinished": f"<think>Perhaps {listed} but",
    }.get(manner, listed)


def main(folder, manners):
    with (folder / "calls").open("a+") as calls:
        calls.write("x")
        number = calls.tell()
    manner = manners[min(number, len(manners)) - 1]
    print(reply(manner, items_in(sys.stdin.read()), folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
