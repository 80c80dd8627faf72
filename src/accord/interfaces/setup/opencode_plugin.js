// Written by `accord setup`, and deleted by `accord setup --remove`.
// OpenCode has no command hooks, so this passes its events to `accord hook opencode`.
import { execFile } from "node:child_process"

const { argv, timeout, instructions } = __VALUES__

export const Accord = async ({ client, directory }) => {
  const briefings = new Map()
  const resumed = new Set()

  // Gives what the agent should hear, or nothing. It never fails.
  const ask = (event, session, fields = {}) =>
    new Promise((resolve) => {
      const hook = execFile(argv[0], argv.slice(1), { timeout }, (_error, stdout) => resolve(stdout))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ hook_event_name: event, session_id: session, cwd: directory, ...fields }))
    })
      .then((answer) => JSON.parse(answer).text)
      .catch(() => undefined)

  const objectToStopping = async (session) => {
    const text = await ask("session.idle", session, { stop_hook_active: resumed.delete(session) })
    if (!text) return
    resumed.add(session)
    await client.session.promptAsync({ path: { id: session }, body: { parts: [{ type: "text", text }] } })
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID, model }, output) => {
      if (!sessionID) return
      if (!briefings.has(sessionID)) briefings.set(sessionID, ask("session.started", sessionID, { model: model?.id }))
      const briefing = await briefings.get(sessionID)
      if (briefing) output.system.push(`${instructions}\n\n${briefing}`)
    },

    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const text = await ask("tool.execute.after", sessionID, { tool_name: tool, tool_input: args })
      if (!text || !output) return
      if (Array.isArray(output.content)) output.content.push({ type: "text", text })
      else output.output += `\n\n${text}`
    },

    event: async ({ event }) => {
      const session = event.properties?.sessionID
      if (event.type === "session.compacted") briefings.delete(session)
      if (event.type === "session.idle") await objectToStopping(session).catch(() => {})
    },
  }
}
