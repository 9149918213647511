"""Front ends for agent clients: set-up, hooks and MCP."""
