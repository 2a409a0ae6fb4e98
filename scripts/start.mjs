// Builds everything and serves the playground, on $PORT or the first free port from 5173. Takes the build's flags.
import { join } from "node:path";
import { root, run } from "./lib/shell.mjs";

run("node", ["scripts/build.mjs", ...process.argv.slice(2)]);

const { preview } = await import("vite");
const server = await preview({
  configFile: false,
  root,
  appType: "mpa",
  build: { outDir: join(root, "dist/site") },
  // Pasted embed code loads the player from here, whichever page or file it is pasted into.
  preview: { port: Number(process.env.PORT ?? 5173), cors: true },
});
console.log(`\nThe playground is at ${server.resolvedUrls.local[0]} (Ctrl+C stops it)`);
