"""The web app and the exported site: the front end for people."""

PUBLIC_MODULES = "export review_file server"
