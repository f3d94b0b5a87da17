// Lists and calls a server through an official TypeScript client, and prints what came back.
// Arguments: "sdk", "client" or "client-auto"; then the command or URL, and the call, as JSON.
const [flavour, target, call] = [process.argv[2], ...process.argv.slice(3).map(JSON.parse)];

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
    : new StreamableHTTPClientTransport(new URL(target)),
);
const { tools } = await client.listTools();
const { prompts } = await client.listPrompts();
const result = await client.callTool(call);
await client.close();
console.log(JSON.stringify({ tools, prompts, result }));
