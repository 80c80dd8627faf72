// Calls Accord with the TypeScript SDK's client, and prints what it heard. Arguments: a URL and a token, or a command.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [first, ...rest] = process.argv.slice(2);
const transport = first.startsWith("http")
  ? new StreamableHTTPClientTransport(new URL(first), { requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } } })
  : new StdioClientTransport({ command: first, args: rest, env: process.env });
const client = new Client({ name: "test", version: "1" });
await client.connect(transport);
const call = (name, args) => client.callTool({ name, arguments: args });

const project = (await call("create_project", { goal: "Ship" })).structuredContent;
console.log(
  JSON.stringify({
    tools: (await client.listTools()).tools.map((tool) => tool.name),
    author: (await call("publish_intent", { summary: "Add PayPal" })).structuredContent.intent.agent_id,
    error: await call("get_intent", { id: "i-99" }),
    resource: JSON.parse((await client.readResource({ uri: "swarm://projects" })).contents[0].text),
    prompt: (await client.getPrompt({ name: "standup_summary", arguments: { project_id: `${project.id}` } })).messages,
  }),
);
await client.close();
