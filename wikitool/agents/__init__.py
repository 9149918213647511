"""Support for agent clients: their set-up, the hook, and reading their transcripts."""

PUBLIC_MODULES = "codex_guard hook measure setup"
