// What every script needs: the project's root, and a way to run a command and say so.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Progress goes to stderr, because `npm pack --json` owns stdout. @param {string} message */
export function say(message) {
  console.error(`» ${message}`);
}

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(`✗ ${message}`);
  process.exit(1);
}

/**
 * Runs a command in the root, and ends the script if it fails.
 * @param {string} command @param {string[]} args @param {NodeJS.ProcessEnv} [variables]
 */
export function run(command, args, variables) {
  const env = { ...process.env, ...variables };
  const { status, error } = spawnSync(command, args, { cwd: root, env, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`${command} ${args.join(" ")} failed${error ? `: ${error.message}` : ""}`);
}

/** @param {string} command @param {string[]} args @returns {string} what the command printed */
export function output(command, args) {
  return execFileSync(command, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 26 }).trim();
}

/** @param {...string} names @returns {string | undefined} the first of these programs that is on PATH */
export function which(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** @param {string} folder */
export function prependPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}
