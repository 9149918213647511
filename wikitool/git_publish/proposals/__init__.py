"""Proposals: changes that the gate stopped, parked on a branch until a person decides.

    known        which proposals there are, and their refs here and on the remote
    propose      `publish --propose`
    merge        a proposal on top of the newest state, and its token
    partial      `--without`, and the search for one that works
    moved_text   text that a proposal moves between files
    listing      `proposal list`
    accept       `proposal accept`, `proposal reject` and `approve --proposal`

A proposal is closed by a trailer on the destination, so one push both decides and closes it.
Deleting its branch afterwards only tidies up.
"""
