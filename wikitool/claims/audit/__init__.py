"""`audit`: hand claims to a second reader, test that reader, and keep what it says."""
