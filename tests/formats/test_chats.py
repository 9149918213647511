import json

import pytest

from wikitool.evidence.quoting.quotes import SourceText
from wikitool.formats import extract


def read(value):
    return extract(json.dumps(value).encode(), "export.json")


def node(parent, role, text, **more):
    content = {"content_type": "text", "parts": [text]}
    message = {"author": {"role": role}, "create_time": 1772442000.5, "content": content, **more}
    return {"parent": parent, "message": message}


def test_chatgpt_gives_the_branch_that_was_shown():
    mapping = {
        "root": {"parent": None, "message": None},
        "a": node(
            "root", "system", "Hidden.", metadata={"is_visually_hidden_from_conversation": 1}
        ),
        "b": node("a", "user", "Do otters swim?"),
        "c": node("b", "assistant", "Yes."),
        "d": node("b", "assistant", "A discarded answer."),
    }
    result = read([{"title": "Otters", "mapping": mapping, "current_node": "c", "id": "x9"}])
    assert result.text.split("\n\n") == [
        "# Otters",
        "user (2026-03-02 09:00 UTC): Do otters swim?",
        "assistant (2026-03-02 09:00 UTC): Yes.",
    ]
    assert SourceText(result).check("assistant: Yes").status == "verified"


def test_claude_gives_a_section_for_each_conversation():
    message = {
        "uuid": "x9",
        "sender": "human",
        "created_at": "2026-03-02T09:00:00.123Z",
        "text": "Hello.",
        "content": [{"type": "text", "text": "Hello."}],
        "attachments": [{"file_name": "a.txt", "extracted_content": "Inside."}],
    }
    result = read([{"name": "One", "chat_messages": [message]}, {"name": "", "chat_messages": []}])
    assert result.text.split("\n\n")[:4] == [
        "# One",
        "human (2026-03-02 09:00 UTC): Hello.",
        "Attachment: a.txt",
        "Inside.",
    ]
    assert [heading.title for heading in result.outline] == ["One", "Chat 2"]


def test_slack_gives_names_for_ids():
    said = {"type": "message", "user": "U1", "ts": "1772442000.000100", "team": "T9"}
    result = read(
        [
            said
            | {"text": "Fish &amp; <https://example.org|crabs>", "user_profile": {"name": "Ann"}},
            said | {"text": "I am <@U1>"},
        ]
    )
    assert result.text.split("\n\n") == [
        "Ann (2026-03-02 09:00 UTC): Fish & crabs",
        "Ann (2026-03-02 09:00 UTC): I am @Ann",
    ]


@pytest.mark.parametrize(
    "value",
    [
        [{"author": "Ann", "text": "Good.", "stars": 5}],
        [{"name": "Ann", "role": "keeper"}],
        [{"role": "keeper", "text": "Good."}, {"role": "vet", "salary": 5}, {"role": "cook"}],
        {"messages": ["a", "b"]},
        {"title": "Mapping", "mapping": {"a": 1}, "create_time": 1},
    ],
)
def test_other_records_are_no_chat(value):
    assert read(value).kind == "json"


def test_json_is_quotable_as_it_is_written_too():
    source = SourceText(read({"messages": [{"role": "user", "content": "Hi", "tokens": 12}]}))
    for quotation in ('{"role": "user", "content": "Hi"', "tokens: 12", "user: Hi"):
        assert source.check(quotation).status == "verified"
    assert source.check("tokens: 13").status == "not-found"
