// Installs the programs and drivers that the tests need. A failed installer's output goes to a log.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { cache } from "./setup.mjs";
import { fail, root, say, which } from "./shell.mjs";

const LOG = join(cache, "install.log");
const TIMEOUT_MS = 15 * 60_000;

/**
 * One way to get something. `install` is absent where this machine cannot install that way.
 * @typedef {{ name: string, find: () => string | undefined | Promise<string | undefined>, install?: () => void }} Source
 */

/**
 * Something that the tests need, with its sources from best to worst.
 * @typedef {{ name: string, remedy: string, sources: Source[] }} Requirement
 */

/** Runs a command quietly, and logs a failure. @param {string} command @param {string[]} args @returns {boolean} success */
export function attempt(command, args) {
  const options = { cwd: root, encoding: "utf8", input: "", maxBuffer: 1 << 26, timeout: TIMEOUT_MS };
  const { status, stdout, stderr, error } = spawnSync(command, args, options);
  if (status === 0) return true;
  mkdirSync(cache, { recursive: true });
  appendFileSync(LOG, `$ ${command} ${args.join(" ")}\n${stdout ?? ""}${stderr ?? ""}${error?.message ?? ""}\n`);
  return false;
}

let aptUpdated = false;

/** The system's own copy, installed by apt where there is none. @param {string} name @param {Source["find"]} find @returns {Source} */
export function systemPackage(name, find) {
  const isRoot = process.getuid?.() === 0;
  // `sudo -n` fails rather than wait for a password.
  const [command, ...prefix] = [...(isRoot ? [] : ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"];
  const apt = (...args) => attempt(command, [...prefix, "-o", "DPkg::Lock::Timeout=120", ...args]);
  const install = () => {
    // One broken source fails the update, but the package may still be there.
    if (!aptUpdated) apt("update");
    aptUpdated = true;
    apt("install", "--yes", "--no-install-recommends", name);
  };
  return { name: "apt", find, install: which("apt-get") && (isRoot || which("sudo")) ? install : undefined };
}

/**
 * Packages from conda-forge, in an environment of their own in the cache.
 * @param {string[]} names @param {(prefix: string) => string | undefined} find @returns {Source}
 */
export function condaPackages(names, find) {
  const prefix = join(cache, names[0]);
  const options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  return {
    name: "conda-forge",
    find: () => (existsSync(prefix) ? find(prefix) : undefined),
    install: which("micromamba") ? () => attempt("micromamba", ["create", ...options, ...names]) : undefined,
  };
}

/** @param {Requirement} requirement @returns {Promise<string | undefined>} its path */
async function findOrInstall({ name, sources }) {
  for (const source of sources) {
    const path = await source.find();
    if (path) return path;
  }
  for (const source of sources.filter(({ install }) => install)) {
    say(`Installing ${name} for the tests from ${source.name}`);
    source.install();
    const path = await source.find();
    if (path) return path;
  }
}

/**
 * Finds or installs each requirement. If some cannot be had, ends the script with one line for each.
 * @param {...Requirement} requirements @returns {Promise<string[]>} their paths
 */
export async function provide(...requirements) {
  const paths = [];
  for (const requirement of requirements) paths.push(await findOrInstall(requirement));
  const lines = requirements
    .filter((_, index) => !paths[index])
    .map(({ name, remedy, sources }) => {
      const tried = sources.some(({ install }) => install) && existsSync(LOG);
      return `The tests need ${name}: ${remedy}.${tried ? ` What was tried is in ${LOG}` : ""}`;
    });
  if (lines.length > 0) fail(lines.join("\n✗ "));
  return paths;
}
