"""Where work stands, and what waits."""

PUBLIC_MODULES = "status todo waiting"
