"""Run the real agent clients against a scripted model, offline and with no account.

`workplace` is what the tests use. It starts `conversation` in a network and process namespace of
its own, which serves the `scripted_model` on loopback and starts one of the `clients`.
"""
