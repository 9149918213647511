import json

import pytest

from wikitool.sources.formats import extract
from wikitool.sources.quotes.quotes import SourceText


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


def said(value):
    return [block.partition("): ")[2] or block for block in read(value).text.split("\n\n")]


def claude(sender, minute, text="", **more):
    return {"sender": sender, "created_at": f"2026-03-02T09:0{minute}:00Z", "text": text, **more}


def slack(second, text="", **more):
    return {"type": "message", "user": "U1", "ts": f"177244200{second}.000100", "text": text} | more


def test_claudes_messages_follow_their_times_with_each_question_before_its_answer():
    turns = [("assistant", 2, "d"), ("human", 1, "a"), ("human", 2, "c"), ("assistant", 1, "b")]
    assert said({"chat_messages": [claude(*turn) for turn in turns]}) == list("abcd")
    at_once = [claude(sender, 1, text) for sender, _, text in sorted(turns, key=lambda t: t[2])]
    assert said({"chat_messages": at_once}) == list("abcd")


def test_an_answer_that_was_asked_for_again_says_so():
    links = [("human", "a", "root"), ("assistant", "b", "a"), ("assistant", "c", "a")]
    messages = [
        claude(sender, minute, key, uuid=key, parent_message_uuid=parent)
        for minute, (sender, key, parent) in enumerate(links)
    ]
    blocks = read({"chat_messages": messages}).text.split("\n\n")
    assert ["replaced later" in block for block in blocks] == [False, True, False]


def test_each_part_of_an_answer_is_read_or_marked():
    parts = [
        {"type": "thinking", "thinking": "Hm."},
        {"type": "tool_use", "name": "artifacts", "input": {"title": "Map", "content": "A weir."}},
        {"type": "tool_result", "content": [{"type": "text", "text": "OK"}]},
        {"type": "hologram", "words": "?"},
    ]
    assert said({"chat_messages": [claude("assistant", 1, content=parts)]}) == [
        *("[Thinking] Hm.", "[Tool: artifacts]", "Map", "A weir."),
        *("[Tool result] OK", "[not read: hologram]"),
    ]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("\ue203They swim \ue200cite\ue202turn0news1\ue201.\ue204", "They swim."),
        ('In \ue200entity\ue202["city","K\\u00f6ln",0]\ue201.', "In Köln."),
        ("They swim【4:0†notes.pdf】.", "They swim."),
        ("1\ue200forecast\ue202turn0forecast0\ue2012", "1[not read: forecast]2"),
    ],
)
def test_chatgpts_widgets_give_what_they_showed(written, shown):
    assert said({"mapping": {"a": node(None, "assistant", written)}, "current_node": "a"}) == [
        shown
    ]


def test_a_canvas_is_read_as_its_document():
    call = json.dumps({"name": "Map", "content": "A\nweir."})
    mapping = {"a": node(None, "assistant", call, recipient="canmore.create_textdoc")}
    assert said({"mapping": mapping, "current_node": "a"}) == ["Map", "A\nweir."]


def test_slack_replies_follow_the_start_of_their_thread():
    start = slack(1)["ts"]
    day = [slack(3, "Yes.", thread_ts=start), slack(2, "Is it unsafe?"), slack(1, "Is it safe?")]
    assert said(day) == ["Is it safe?", "Yes.", "Is it unsafe?"]
    assert "in the thread of 2026-03-02 09:00 UTC): Yes." in read(day).text


def test_a_bots_cards_are_its_words():
    card = {"pretext": "Built", "fields": [{"title": "Tests", "value": "12"}], "fallback": "x"}
    section = {"type": "section", "text": {"type": "mrkdwn", "text": "See <#C1|ops>, <!here>"}}
    day = [slack(1, attachments=[card], bot_profile={"name": "CI"}), slack(2, blocks=[section])]
    assert said(day) == ["Built\nTests\n12", "See #ops, @here"]
    assert read(day).text.startswith("CI (")


def test_a_forwarded_message_names_its_author_and_a_photo_leaves_a_mark():
    message = {"from": "Ann", "forwarded_from": "Bob", "text": "Look.", "photo": "a.jpg"}
    expected = "Ann (forwarded from Bob): Look.\n\n[not read: photo]"
    assert read({"messages": [message]}).text == expected


def test_a_slack_export_gives_its_channel_and_its_users_names_to_every_clone(wiki):
    users = [{"id": "U1", "profile": {"real_name": "Ann: [[A]]"}}, {"id": "U2", "name": "bob"}]
    wiki.write("../export/users.json", json.dumps([*users, {"id": "U3", "name": "eve"}]))
    wiki.write("../export/otters/2026-03-02.json", json.dumps([slack(1, "Ask <@U2>")]))
    source = wiki.json("ingest", "../export/otters")["sources"][0]
    assert source["id"] == "Source - otters 2026-03-02"
    assert "eve" not in wiki.read(source["page"])
    wiki.publish()
    assert (
        "Ann: A (2026-03-02 09:00 UTC): Ask @bob"
        in wiki.clone("other").run("show", source["id"]).out
    )
