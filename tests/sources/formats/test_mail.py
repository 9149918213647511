from email.message import EmailMessage

import documents
import pytest

from wikitool.sources.formats import extract


@pytest.mark.parametrize(
    ("parameters", "written", "shown"),
    [
        ("; DelSp=Yes", "It costs 12 \r\n50 in  \r\nall.", "It costs 1250 in all."),
        (
            "",
            "> It is \n> not \nSafe.\n From me\n-- \nAnn",
            "> It is not \nSafe.\nFrom me\n-- \nAnn",
        ),
    ],
)
def test_flowed_lines_are_joined_and_stay_quotable_as_written(parameters, written, shown):
    head = f"From: a@example.org\nContent-Type: text/plain; format=flowed{parameters}\n\n"
    result = extract((head + written).encode(), "a.eml")
    assert result.text.partition("\n\n")[2] == shown
    assert result.also[0].endswith(written.replace("\r", ""))


def test_the_version_that_keeps_an_exponent_is_the_one_shown():
    message = EmailMessage()
    message.set_content("Take 106 cells, no more.")
    message.add_alternative("<p>Take 10<sup>6</sup> cells.</p>", subtype="html")
    message.get_payload()[1].add_related(b"\0", "image", "png", filename="a")
    assert extract(bytes(message), "a.eml").text.startswith("Take 10⁶ cells.")


def test_a_part_without_a_name_leaves_a_mark():
    message = EmailMessage()
    message.set_content("See below.")
    message.add_attachment(b"\0", "image", "png", disposition="inline")
    assert extract(bytes(message), "a.eml").text == "See below.\n\n[not read: image/png]"


def test_an_mbox_escape_is_not_a_quote_mark():
    assert extract(documents.mbox("One.\n>From here."), "inbox").text.endswith("\nFrom here.")
