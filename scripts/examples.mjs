// Builds the package and serves examples/. Takes the build's flags.
import { join } from "node:path";
import { root, run } from "./lib/shell.mjs";

run("node", ["scripts/build.mjs", ...process.argv.slice(2)]);

// Only the React example needs a bundler; any static server over the checkout runs the others.
const { createServer } = await import("vite");
const server = await createServer({
  configFile: false,
  root,
  appType: "mpa",
  resolve: { alias: { "shaderyard/react": join(root, "dist/lib/react.js") } },
  optimizeDeps: { entries: ["examples/react/index.html"] },
  server: { watch: { ignored: ["**/target/**"] } },
});
await server.listen();
console.log(`\nThe examples are at ${server.resolvedUrls.local[0]}examples/ (Ctrl+C stops them)`);
