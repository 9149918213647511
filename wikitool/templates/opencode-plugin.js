// Written by `wikitool agent setup opencode`. OpenCode has no command hooks, so this calls ours.
import { execFile } from "node:child_process"

const GUARDED_TOOLS = /^(bash|edit|multiedit|write|apply_patch|wikitool_.*)$/

// As in the other clients, a hook that cannot run has no opinion.
function hook(event, message) {
  return new Promise((resolve) => {
    const words = ["hook", event, "--client", "opencode"]
    const done = (error, output) => resolve(error ? "" : output.trim())
    const child = execFile("wikitool", words, { timeout: 60_000 }, done)
    child.stdin?.on("error", () => {})
    child.stdin?.end(JSON.stringify(message))
  })
}

export const Wikitool = async ({ directory }) => {
  const statusAtStart = new Map()
  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!statusAtStart.has(sessionID)) {
        statusAtStart.set(sessionID, hook("session-start", { cwd: directory }))
      }
      const status = await statusAtStart.get(sessionID)
      if (status) system.push(status)
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!GUARDED_TOOLS.test(tool)) return
      const call = { cwd: directory, session_id: sessionID, tool_name: tool, tool_input: args }
      const refusal = await hook("pre-tool", call)
      if (refusal) throw new Error(refusal)
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID
    },
  }
}
