"""What counts at the gate, the checks that go with it, and the approvals that pass it."""
