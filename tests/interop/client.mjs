// Lists and calls a server through an official TypeScript client, and prints what came back.
// Arguments: "sdk", "client" or "client-auto"; the command or URL, and the call, as JSON; a token.
const [flavour, targetJson, callJson, token] = process.argv.slice(2);
const [target, call] = [JSON.parse(targetJson), JSON.parse(callJson)];
const requestInit = { headers: { authorization: `Bearer ${token}` } };

const load = (inSdk, inClient) =>
  import(`@modelcontextprotocol/${flavour === "sdk" ? `sdk/client/${inSdk}` : inClient}`);
const { Client } = await load("index.js", "client");
const { StdioClientTransport } = await load("stdio.js", "client/stdio");
const { StreamableHTTPClientTransport } = await load("streamableHttp.js", "client");

const options = flavour === "client-auto" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new Client({ name: "interop", version: "1" }, options);
await client.connect(
  Array.isArray(target)
    ? new StdioClientTransport({ command: target[0], args: target.slice(1) })
    : new StreamableHTTPClientTransport(new URL(target), { requestInit }),
);
const { tools } = await client.listTools();
const { prompts } = await client.listPrompts();
const result = await client.callTool(call);
await client.close();
console.log(JSON.stringify({ tools, prompts, result }));
