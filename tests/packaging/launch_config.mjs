// Print the command that a desktop host would run for an unpacked bundle, by mcpb's own rules.
// Arguments: the mcpb library, the bundle's folder, the user's settings as JSON.
import { readFileSync } from "node:fs";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";

const [library, extensionPath, settings] = process.argv.slice(2);
const { getMcpConfigForManifest } = await import(pathToFileURL(library));
const config = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf8")),
  userConfig: JSON.parse(settings),
  extensionPath,
  systemDirs: {},
  pathSeparator: sep,
});
console.log(JSON.stringify(config));
