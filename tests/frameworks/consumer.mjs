// A user's project outside the checkout, with the packed tarball installed.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify, stripVTControlCharacters } from "node:util";
import { root } from "../browser/harness.mjs";

// What `npm run` and the test runner tell their children is not for a user's tools.
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_config_local_prefix|NODE_TEST_)/.test(name));
const baseEnv = { ...Object.fromEntries(inherited), NEXT_TELEMETRY_DISABLED: "1" };

/** Runs a command to its end and gives what it printed. */
export async function run(cwd, command, args, env) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env: { ...baseEnv, ...env }, maxBuffer: 1 << 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** Starts a Node server, which stops with the test, and gives the address that it prints. */
export function start(t, cwd, args, env) {
  const child = spawn("node", args, { cwd, env: { ...baseEnv, ...env }, detached: true });
  const exited = once(child, "exit");
  t.after(() => child.exitCode === null && process.kill(-child.pid) && exited);
  return new Promise((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (text) => (log += text));
    child.stdout.on("data", (text) => {
      const address = stripVTControlCharacters((log += text)).match(/http:\/\/127\.0\.0\.1:\d+/);
      if (address) resolve(address[0]);
    });
    exited.then(() => reject(new Error(`${args.join(" ")} stopped:\n${log}`)));
  });
}

/** Packs what is in dist/lib. */
export async function installConsumer() {
  const folder = mkdtempSync(join(tmpdir(), "shaderyard-consumer-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  cpSync(join(root, "tests/frameworks/project"), folder, { recursive: true });
  cpSync(join(root, "examples/react"), join(folder, "react"), { recursive: true });
  const packed = await run(root, "npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  const tarball = join(folder, packed.trim().split("\n").at(-1));
  await run(folder, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", tarball]);
  return { folder, tarball, tool: (path) => join(folder, "node_modules", path) };
}
