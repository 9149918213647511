"""The front ends for agents: the command line and the MCP server."""

PUBLIC_MODULES = "cli"
