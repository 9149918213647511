"""The web app and the exported site: a front end for people, beside `cli` and `mcp`."""

PUBLIC_MODULES = "export review_file server"
