"""What an edit says that it dropped."""


def test_a_claim_that_keeps_its_footnote_in_other_words_is_not_called_dropped(wiki):
    wiki.source("Timetable", "A ticket costs £8. Boats are blue.")
    note = '[^1]: [[Source - Timetable]] "A ticket costs £8"'
    wiki.page("Ferry", f"An adult return ticket costs £8.[^1]\n\n{note}")
    edit = {"edit": "Ferry", "old": "An adult return ticket costs", "new": "In March it was"}
    assert not wiki.apply(edit)["notes"]
    (dropped,) = wiki.apply({"replace": "Ferry", "body": "Boats are blue."})["notes"]
    assert "dropped 1 cited claim" in dropped
