"""Proposals: changes that the gate stopped, parked on a branch until a person decides.

A proposal is closed by a trailer on the destination, so one push both decides and closes it.
Deleting its branch afterwards only tidies up.
"""
