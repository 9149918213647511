"""`todo` ranks what a wiki needs, in tasks that pass the gate and can be declined."""

import json
import shlex

import pytest
from audit_readers import audit_all, fill, saying
from harness import PROJECT, fake_key

from wikitool import Wiki, WikiError
from wikitool.page.model import parse
from wikitool.page.questions import is_an_open_question, open_questions
from wikitool.status.todo.agenda import KINDS

QUESTIONS = "## Open questions\n\n- Do they migrate?\n- What do they weigh?"


def tasks(wiki, *options):
    return wiki.json("todo", "--limit", "0", *options)["tasks"]


def texts(wiki, kind):
    return [item["text"] for task in tasks(wiki, "--kind", kind) for item in task["items"]]


def decline(wiki, task, *options, code=0):
    return wiki.json("todo", "--decline", task["id"], "--reason", "Not ours.", *options, code=code)


def test_a_wiki_with_nothing_to_do_says_so(wiki):
    wiki.page("Otter")
    wiki.publish()
    assert wiki.run("todo").out == "nothing to do\n"
    assert (wiki.json("todo")["total"], tasks(wiki)) == (0, [])
    assert "\nnothing to do\n" in wiki.run("status").out


def test_every_kind_comes_in_its_order_with_a_command_that_runs(wiki):
    wrong, unsupported, partly, _ = fill(wiki, 4)
    ferry = {f"ferry to {wrong}": "contradicted", f"ferry to {partly}": "partly"}
    audit_all(wiki, saying(**ferry, **{f"ferry to {unsupported}": "unsupported"}))
    wiki.write("work/feedback/flag-1.md", "The fare is wrong.\n")
    wiki.source("Prices", "A ticket costs 20 euros.")
    wiki.page("Ticket", 'It costs 20 euros.[^1]\n\n[^1]: [[Source - Prices]] "costs 20 euros"')
    wiki.source("Tariff", "A ticket costs 35 euros.", "--supersedes", "Source - Prices")
    wiki.page('Zoo\'s "age"', "> [!disputed]\n> - It opened in 1905.\n> - It opened in 1950.")
    wiki.source("Almanac", "Herons wade.")
    wiki.write("raw/-new $(file).txt", "Seals bask.")
    wiki.page("Otter", f"It eats [[-Sea Urchin]] and [[Kelp]]. ![](lost.png)\n\n{QUESTIONS}")
    found = tasks(wiki)
    assert [task["kind"] for task in found] == [kind.name for kind in KINDS]
    assert "Why." in found[-2]["detail"] and f"ferry to {partly}" in found[-2]["detail"]
    assert wiki.json("status")["task"] == found[0]
    assert Wiki(wiki.root).todo(limit=0).as_json()["tasks"] == found
    for task in found:
        assert wiki.has(task["path"]) and wiki.follow(task["command"])["ok"]

    before = wiki.contents()
    found = tasks(wiki)
    assert decline(wiki, found[0], "--dry-run")["total"] == len(found) - 1
    assert wiki.contents() == before
    ids = ",".join(task["id"] for task in found)
    assert decline(wiki, {"id": ids})["total"] == 0
    wiki.edit(f"kb/concepts/{wrong}.md", "---\nThe", "---\n\nSee below.\n\nThe")
    assert [task["kind"] for task in tasks(wiki)] == ["unaudited"]


def test_the_upkeep_skills_example_mends_the_claim_that_a_refresh_outdates(wiki):
    prices = wiki.write("../prices.txt", "A ticket costs 20 euros.\n")
    api = Wiki(wiki.root)
    api.ingest(prices, title="Prices")
    note = '[^1]: [[Source - Prices]] "A ticket costs 20 euros"'
    wiki.page("Ticket", f"A ticket costs 20 euros.[^1]\n\n{note}")
    wiki.publish()
    prices.write_text("A ticket costs 35 euros.\n")
    assert api.refresh().sources[0].status == "changed" and "35 euros" in str(api.diff())
    assert wiki.json("status")["next"] == api.todo(kinds="outdated").tasks[0].command
    skill = (PROJECT / "skills/wiki-upkeep/SKILL.md").read_text(encoding="utf-8")
    assert len(skill.encode()) < 4000
    wiki.json("apply", "-", stdin=skill.split("EOF")[1].removeprefix("'"))
    assert list(api.todo().counts) == ["unaudited"]
    api.retract("Source - Prices", reason="It was a draft.")
    assert "It was a draft." in api.todo().tasks[0].detail
    assert list(api.todo().counts) == ["outdated", "unaudited"]


def test_status_ends_with_the_first_task(wiki):
    wiki.page("Otter", QUESTIONS)
    assert wiki.json("status")["next"].startswith("wikitool publish")
    wiki.publish()
    *_, detail, step = wiki.run("status").out.splitlines()
    assert "Do they migrate?" in detail and step == "next: wikitool show kb/concepts/Otter.md"


def test_like_things_are_tasks_that_each_pass_the_gate(wiki):
    wiki.pages(20, body=QUESTIONS)
    wiki.publish_approved()
    found = tasks(wiki)
    assert [len({item["path"] for item in task["items"]}) for task in found] == [9, 9, 2]
    for path in {item["path"] for item in found[0]["items"]}:
        wiki.edit(path, QUESTIONS, "They stay.")
    assert wiki.publish()["pushed"] and tasks(wiki) == found[1:]
    short = wiki.json("todo", "--limit", "1")
    assert (short["total"], short["counts"], len(short["tasks"])) == (2, {"open-question": 22}, 1)


@pytest.mark.long
def test_two_clones_decline_without_a_conflict_and_changed_facts_bring_a_task_back(wiki):
    path = wiki.page("Otter", f"It eats [[Kelp]].\n\n{QUESTIONS}")
    wiki.commit()
    wiki.git("push", "-q")
    other = wiki.clone("other")
    wanted, questions = tasks(wiki)
    decline(wiki, wanted)
    decline(other, wanted)
    decline(other, questions["items"][0])
    assert wiki.publish()["pushed"] and other.publish()["pushed"]
    wiki.run("sync")
    assert [task["detail"].rpartition(": ")[2] for task in tasks(wiki)] == ["What do they weigh?"]
    assert wiki.json("status")["notes"] == []
    declined = wiki.json("todo", "--declined")["declined_items"]
    assert [each["reason"] for each in declined] == ["Not ours."] * 2

    wiki.edit(path, "- Do they migrate?", "Some more.\n\n* Do they\n  migrate?")
    assert texts(wiki, "open-question") == ["What do they weigh?"]
    wiki.edit(path, "migrate?", "migrate south?")
    wiki.page("Urchin", "It eats [[Kelp]].")
    assert wiki.json("todo")["counts"] == {"wanted-page": 1, "open-question": 2}


def test_a_declined_finding_comes_back_when_its_claim_changes(wiki):
    wiki.source("Census", "We counted 12 otters in the bay.")
    note = '[^1]: [[Source - Census]] "We counted 12 otters"'
    path = wiki.page("Otter", f"We counted 14 otters.[^1]\n\n{note}")
    decline(wiki, tasks(wiki, "--kind", "lint-error")[0])
    wiki.edit(path, "---\nWe", "---\nThey swim.\n\nWe")
    assert texts(wiki, "lint-error") == []
    wiki.edit(path, "14 otters.", "14 otters in the bay.")
    assert len(texts(wiki, "lint-error")) == 1


def test_a_bad_decline_writes_nothing_and_a_damaged_record_is_named(wiki):
    wiki.page("Otter", QUESTIONS)
    (task,), before = tasks(wiki), wiki.contents()
    assert decline(wiki, task, "--decline", "0123", code=2)["error"]["code"] == "no-such-task"
    assert wiki.json("todo", "--decline", task["id"], code=2)["error"]["code"] == "no-reason"
    assert "open-question" in wiki.json("todo", "--kind", "x", code=2)["error"]["hint"]
    with pytest.raises(WikiError):
        Wiki(wiki.root).decline(reason="Nothing is named.")
    assert wiki.contents() == before
    (record,) = Wiki(wiki.root).decline(task["id"], reason=f"See {fake_key()}").recorded
    assert fake_key() not in wiki.read(record) and "Otter" not in wiki.read(record)
    wiki.write(record, "\ufeff" + wiki.read(record).replace("\n", "\r\n"))
    assert tasks(wiki) == []
    for damaged in ("<<<<<<<", "[]", json.dumps({"reason": 1, "date": 1, "items": 1})):
        wiki.write(record, damaged)
        answer = wiki.json("todo")
        assert answer["total"] == 1 and record in answer["warnings"][0]


def test_work_that_waits_in_a_proposal_is_not_handed_out_again(wiki):
    path = wiki.page("Otter", QUESTIONS)
    wiki.page("Urchin", "It eats [[Kelp]].")
    wiki.write(".gitignore", wiki.read(".gitignore") + ".inbox/\n")
    wiki.write(".inbox/seals.txt", "Seals bask.")
    wiki.commit()
    wiki.git("push", "-q")
    wiki.follow(tasks(wiki)[0]["command"])
    wiki.edit(path, QUESTIONS, "They stay.")
    wiki.page("Kelp")
    wiki.pages(9)
    proposal = wiki.propose()
    answer = wiki.json("todo")
    assert (answer["total"], answer["in_proposals"], wiki.json("status")["task"]) == (0, 4, None)
    wiki.run("proposal", "reject", proposal["id"], "--reason", "Too much.")
    assert wiki.json("status")["task"]["kind"] == "feedback"


def test_files_wait_until_their_bytes_are_stored(wiki):
    wiki.source("Old", "Otters swim.")
    waiting = {"raw/new.txt": "Seals bask.", ".inbox/a b.txt": "Herons wade."}
    others = {"inbox/twin.txt": "Otters swim.", "raw/cited.txt": "Voles dig.", "inbox/.x": "x"}
    for path, text in (waiting | others | {"raw/assets/a.png": "p"}).items():
        wiki.write(path, text)
    (wiki.root / "inbox/link.txt").symlink_to(wiki.write("../outside.txt", "Private."))
    wiki.page("Vole", "Voles dig.", sources="[cited.txt]")
    (task,) = tasks(wiki, "--kind", "ingest")
    assert shlex.split(task["command"])[2:] == list(waiting)
    wiki.follow(task["command"])
    assert tasks(wiki, "--kind", "ingest") == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_queue_gives_commands_only_for_public_addresses_and_the_wikis_own_files(wiki, encoding):
    wiki.write("raw/stored.md", "url: https://zoo.example/stored\n\nText.")
    wiki.page("Zoo", sources="[stored.md]")
    wiki.write("papers/seals.txt", "Seals bask.")
    wiki.write("../outside.txt", "Private.")
    queue = """# Queue
        See https://zoo.example/help for the rules.
        - [ ] [Otters](https://zoo.example/otter_(animal)), soon
        - [x] https://zoo.example/ticked
        - ~~https://zoo.example/struck~~
        - [ ] https://www.zoo.example/stored/
        - `papers/seals.txt`
        <!-- - https://zoo.example/comment -->
        - [ ] http://localhost/admin
        - [ ] ../outside.txt
        - [ ] The book on herons

        ## Done
        - https://zoo.example/done
    """
    wiki.write("queue.md", "\r\n".join(map(str.strip, queue.split("\n"))).encode(encoding))
    wiki.write("raw/sources.txt", "# Later\nhttps://zoo.example/voles\n")
    assert [(shlex.split(t["command"])[1:], t["amount"]) for t in tasks(wiki, "--kind=ingest")] == [
        (["ingest", "https://zoo.example/otter_(animal)", "papers/seals.txt"], 2),
        (["show", "queue.md"], 2),
        (["show", "queue.md"], 1),
        (["ingest", "https://zoo.example/voles"], 1),
    ]
    assert wiki.follow("wikitool show queue.md")["ok"]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("## Open Questions\nSome:\n- [ ] A?\n- [x] B?\n- ~~C?~~\n## More\n- D?", ["A?"]),
        ("## 5. 开放问题\r\n\r\n为什么？\r\n", ["为什么？"]),
        ("### Verification-pending\n1. The\n   date.[^1]\n\n[^1]: A note", ["The date.[^1]"]),
        ("> [!gap] Weight\n> No source\n> gives it.", ["Weight No source gives it."]),
        ("## Gaps\n> [!gap]\n> Once.", ["Once."]),
        ("## Open questions\n- None; all is known.\n\n## Open questions\n_None yet._", []),
        ("## Open questions\n- None of them gives a date.", ["None of them gives a date."]),
        ("```\n## Open questions\n- A?\n```\n## Questions\n- B?\n## Band gaps\n- C", []),
        ("## Open questions\n<!-- What is unknown? -->", []),
    ],
)
def test_open_questions_as_wikis_write_them(text, questions):
    assert [each.text for each in open_questions(parse(text))] == questions


def test_a_page_of_questions_is_open_until_it_has_an_answer():
    assert is_an_open_question("wiki/questions/Why.md", parse("Why?"))
    assert is_an_open_question("wiki/Why.md", parse("---\ntype: question\n---\nWhy?"))
    assert not is_an_open_question("wiki/questions/_index.md", parse("All of them."))
    assert not is_an_open_question("wiki/questions/Why.md", parse("## Answer\nSo."))
    assert not is_an_open_question("wiki/gaps/Why.md", parse("---\nstatus: resolved\n---\n"))


def test_a_secret_is_never_printed(wiki):
    wiki.page("Otter", f"## Open questions\n\n- Is {fake_key()} still valid?")
    assert fake_key() not in wiki.run("todo").text + wiki.run("status").text
    assert tasks(wiki)[0]["command"].startswith("wikitool lint")
