// The host's side of a view, on the official AppBridge. `npm run build` bundles it for the tests.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// `callTool` is a function of the test, which passes each call to the real server.
window.openView = async ({ url, hostContext, capabilities }) => {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; border: 0";
  document.body.style.margin = 0;
  document.body.append(frame);

  const bridge = new AppBridge(null, { name: "test", version: "1" }, capabilities, { hostContext });
  const { height: fixedHeight, maxHeight = Infinity } = hostContext.containerDimensions ?? {};
  bridge.onsizechange = ({ height }) => (frame.height = fixedHeight ?? Math.min(height, maxHeight));
  bridge.oncalltool = ({ name, arguments: values }) => window.callTool(name, values);
  bridge.onerror = (error) => console.error(`AppBridge: ${error}`);
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));

  // The bridge has to listen before the view loads, or it misses `ui/initialize`.
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.src = url;
  await initialized;
  window.bridge = bridge;
};
