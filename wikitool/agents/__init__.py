"""Front ends for agent clients: set-up, hooks and MCP."""

PUBLIC_MODULES = "codex_guard hook measure setup"
