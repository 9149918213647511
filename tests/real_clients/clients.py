"""How each client is started against the scripted model, and how it spells its tools.

A client is driven through the protocol of its editor integration, where a question to the person
is seen as such, or `headless`, where whatever it would ask is denied.
"""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from real_clients.pipe import piped

_KEY = "not-a-key"
_PATIENCE_MS = 120_000  # A busy machine must not turn a command into a background job.


@dataclass
class Options:
    headless: bool = False
    sandbox: bool = False  # Claude Code's or Gemini CLI's. Codex's is always on.
    hooks: bool = True  # Whether the project's hooks, or its plugin, are trusted and run.
    code_mode: bool = True  # Codex: tools are called from JavaScript, as by its default model.
    read_only: bool = False  # Codex: its stricter sandbox.
    own_server: bool = False  # Whether the user's settings, for every folder, name an MCP server.


class Client:
    def __init__(self, script, options):
        self.script = script
        self.options = options

    def spell(self, step):
        return getattr(self, step.action)(**step.arguments)

    def options_for_the_model(self, model_url):
        """What a judge's command needs besides `configure`, to reach the scripted model."""
        return []

    def _own_servers(self, describe=lambda command: {"command": command[0], "args": command[1:]}):
        command = ["wikitool", "-C", os.getcwd(), "mcp"]
        return {"own": describe(command)} if self.options.own_server else {}

    def _run_headless(self, *command):
        subprocess.run(command, stdin=subprocess.DEVNULL, check=True)

    def _run_acp(self, *command):
        """The Agent Client Protocol."""

        def answer(_, request):
            agrees = self.script.ask_person(request["toolCall"].get("title"))
            kind = "allow_once" if agrees else "reject_once"
            option = next(each for each in request["options"] if each["kind"] == kind)
            return {"outcome": {"outcome": "selected", "optionId": option["optionId"]}}

        with piped(command, answer) as pipe:
            pipe.call("initialize", protocolVersion=1, clientCapabilities={})
            session = pipe.call("session/new", cwd=os.getcwd(), mcpServers=[])["sessionId"]
            while not self.script.is_over:  # A no may end the turn.
                prompt = [{"type": "text", "text": "go"}]
                pipe.call("session/prompt", sessionId=session, prompt=prompt)

    def _elicit(self, question):
        if self.script.ask_person(question):
            return {"action": "accept", "content": {"approve": True}}
        return {"action": "decline"}


def _write_at_home(path, content):
    file = Path.home() / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content))


class Claude(Client):
    def shell(self, line):
        return "Bash", {"command": line}

    def read(self, path):
        return "Read", {"file_path": path}

    def create(self, path, text):
        return "Write", {"file_path": path, "content": text}

    def edit(self, path, old, new):
        return "Edit", {"file_path": path, "old_string": old, "new_string": new}

    def mcp(self, tool, arguments):
        return f"mcp__wikitool__{tool}", arguments

    def converse(self, model_url):
        self.configure(model_url)
        command = ["claude", "-p", "--output-format", "stream-json", "--verbose"]
        command += ["--permission-mode", "default"]
        if self.options.headless:
            self._run_headless(*command, "go")
            return
        command += ["--input-format", "stream-json", "--permission-prompt-tool", "stdio"]
        with piped(command) as pipe:
            pipe.send(type="user", message={"role": "user", "content": "go"})
            for message in pipe.messages():
                if message["type"] == "result":
                    break
                if message["type"] == "control_request":
                    response = {"subtype": "success", "request_id": message["request_id"]}
                    response["response"] = self._answer(message["request"])
                    pipe.send(type="control_response", response=response)

    def configure(self, model_url):
        os.environ.update(
            ANTHROPIC_BASE_URL=model_url,
            ANTHROPIC_API_KEY=_KEY,
            DISABLE_TELEMETRY="1",
            DISABLE_AUTOUPDATER="1",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            MCP_TIMEOUT=str(_PATIENCE_MS),
        )
        first_run = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [_KEY], "rejected": []},
            "projects": {os.getcwd(): {"hasTrustDialogAccepted": True}},
            "mcpServers": self._own_servers(),
        }
        _write_at_home(".claude.json", first_run)
        settings = {
            "sandbox": {"enabled": self.options.sandbox, "failIfUnavailable": True},
            "disableAllHooks": not self.options.hooks,
        }
        _write_at_home(".claude/settings.json", settings)

    def _answer(self, request):
        if request["subtype"] == "elicitation":
            return self._elicit(request["message"])
        if self.script.ask_person(request.get("decision_reason") or request["tool_name"]):
            return {"behavior": "allow", "updatedInput": request["input"]}
        return {"behavior": "deny", "message": "No."}


class Codex(Client):
    def shell(self, line):
        return self._tool("exec_command", {"cmd": line, "yield_time_ms": _PATIENCE_MS})

    def read(self, path):
        return self.shell(f"head -3 {path}")

    def create(self, path, text):
        return self._patch(f"*** Add File: {path}\n+{text}")

    def edit(self, path, old, new):
        return self._patch(f"*** Update File: {path}\n@@\n-{old}\n+{new}")

    def mcp(self, tool, arguments):
        return self._tool(f"mcp__wikitool.{tool}", arguments)

    def javascript(self, code):
        return "exec", code

    def _patch(self, change):
        return self._tool("apply_patch", f"*** Begin Patch\n{change}\n*** End Patch\n")

    def _tool(self, name, arguments):
        if not self.options.code_mode:
            return name, arguments
        pragma = f"// @exec: {json.dumps({'yield_time_ms': _PATIENCE_MS})}"
        call = f"tools.{name.replace('.', '__')}({json.dumps(arguments)})"
        return "exec", f"{pragma}\ntext(await {call})"

    def converse(self, model_url):
        self.configure(model_url)
        with piped(["codex", "app-server"], self._answer) as pipe:
            pipe.call("initialize", clientInfo={"name": "test", "version": "0"})
            pipe.send(method="initialized")
            if self.options.hooks:
                self._trust_hooks(pipe)
            if not self.options.headless:
                self._take_turn(pipe)
        if self.options.headless:
            self._run_headless("codex", "exec", "--json", "go")

    def configure(self, model_url):
        os.environ["SCRIPTED_KEY"] = _KEY
        lines = [
            "" if self.options.code_mode else 'model = "gpt-5.5"',
            'sandbox_mode = "read-only"' if self.options.read_only else "",
            *self._offline_settings(model_url),
            f"[projects.{json.dumps(os.getcwd())}]",
            'trust_level = "trusted"',
        ]
        for name, server in self._own_servers().items():
            lines += [f"[mcp_servers.{name}]", "required = true"]
            lines += [f"{key} = {json.dumps(value)}" for key, value in server.items()]
        _write_at_home(".codex/config.toml", "\n".join(lines) + "\n")

    def options_for_the_model(self, model_url):
        """As a judge, it is told to ignore the user's settings."""
        return [f"-c {shlex.quote(each)}" for each in self._offline_settings(model_url)]

    def _offline_settings(self, model_url):
        return [
            'model_provider="scripted"',
            "check_for_update_on_startup=false",
            "analytics.enabled=false",
            "feedback.enabled=false",
            "features.plugins=false",
            'model_providers.scripted.name="scripted"',
            f'model_providers.scripted.base_url="{model_url}/v1"',
            'model_providers.scripted.env_key="SCRIPTED_KEY"',
            'model_providers.scripted.wire_api="responses"',
        ]

    def _trust_hooks(self, pipe):
        """What a person does in /hooks."""
        hooks = pipe.call("hooks/list", cwds=[os.getcwd()])["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
        pipe.call("config/batchWrite", reloadUserConfig=True, edits=[edit])

    def _take_turn(self, pipe):
        thread = pipe.call("thread/start", cwd=os.getcwd())["thread"]["id"]
        if any(step.action == "mcp" for step in self.script.steps):
            # Codex does not wait for its servers before the first turn.
            for message in pipe.messages():
                is_status = message.get("method") == "mcpServer/startupStatus/updated"
                if is_status and message["params"]["status"] != "starting":
                    break
        pipe.call("turn/start", threadId=thread, input=[{"type": "text", "text": "go"}])
        next(each for each in pipe.messages() if each.get("method") == "turn/completed")

    def _answer(self, method, request):
        if method == "mcpServer/elicitation/request":
            return self._elicit(request["message"])
        agrees = self.script.ask_person(request.get("reason") or method)
        return {"decision": "accept" if agrees else "decline"}


class Gemini(Client):
    """Over the Agent Client Protocol it runs no hooks, so with hooks it is always headless."""

    def shell(self, line, **options):
        return "run_shell_command", {"command": line, **options}

    def read(self, path):
        return "read_file", {"file_path": path}

    def create(self, path, text):
        return "write_file", {"file_path": path, "content": text}

    def edit(self, path, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Edit."}
        return "replace", {"file_path": path, **change}

    def mcp(self, tool, arguments):
        return f"mcp_wikitool_{tool}", arguments

    def configure(self, model_url):
        os.environ.update(GOOGLE_GEMINI_BASE_URL=model_url, GEMINI_API_KEY=_KEY)
        settings = {
            "security": {
                "auth": {"selectedType": "gemini-api-key"},
                "toolSandboxing": self.options.sandbox,
            },
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "hooksConfig": {"enabled": self.options.hooks},
            "mcpServers": self._own_servers(),
        }
        _write_at_home(".gemini/settings.json", settings)
        _write_at_home(".gemini/trustedFolders.json", {os.getcwd(): "TRUST_FOLDER"})

    def converse(self, model_url):
        self.configure(model_url)
        command = ["gemini", "-m", "gemini-2.5-pro"]
        if any(step.action in ("create", "edit") for step in self.script.steps):
            command += ["--approval-mode", "auto_edit"]  # Or, headless, it has no edit tools.
        if self.options.headless or self.options.hooks:
            self._run_headless(*command, "-o", "stream-json", "-p", "go")
        else:
            self._run_acp(*command, "--acp")


class OpenCode(Client):
    def shell(self, line):
        return "bash", {"command": line, "description": "Run."}

    def read(self, path):
        return "read", {"filePath": path}

    def create(self, path, text):
        return "write", {"filePath": path, "content": text}

    def edit(self, path, old, new):
        return "edit", {"filePath": path, "oldString": old, "newString": new}

    def mcp(self, tool, arguments):
        return f"wikitool_{tool}", arguments

    def configure(self, model_url):
        for name in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"):
            os.environ[f"OPENCODE_DISABLE_{name}"] = "1"
        if not self.options.hooks:
            os.environ["OPENCODE_PURE"] = "1"
        # Before it loads a plugin, it tries for over a minute to install a package.
        os.environ["npm_config_offline"] = "true"  # noqa: SIM112
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{model_url}/v1", "apiKey": _KEY},
            "models": {"model": {}},
        }
        settings = {
            "autoupdate": False,
            "share": "disabled",
            "model": "scripted/model",
            "provider": {"scripted": provider},
            # It allows everything by default, which would hide a missing allow rule.
            "permission": {"bash": {"*": "ask"}},
            "mcp": self._own_servers(lambda command: {"type": "local", "command": command}),
        }
        if self.options.own_server:
            # The last rule that matches wins, so this outlasts a judge's own rule for "*".
            settings["permission"] = {"*": "ask", "own_*": "allow"}
        _write_at_home(".config/opencode/opencode.json", settings)

    def converse(self, model_url):
        self.configure(model_url)
        if self.options.headless:
            self._run_headless("opencode", "run", "--format", "json", "go")
        else:
            self._run_acp("opencode", "acp")


CLIENTS = {"claude": Claude, "codex": Codex, "gemini": Gemini, "opencode": OpenCode}
