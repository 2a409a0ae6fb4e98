// npm run bench -- [frames | sweep | grass | pages | import] [that script's arguments]
// With no script named, it runs `frames`: the workloads beside three.js.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root, run, say } from "../../scripts/lib/shell.mjs";

const SCRIPTS = ["frames", "sweep", "grass", "pages", "import"];
const args = process.argv.slice(2);
const script = SCRIPTS.includes(args[0]) ? args.shift() : "frames";

if (!existsSync(join(root, "tests/bench/node_modules/three"))) {
  say("Installing three.js, and Dawn, which is Chrome's WebGPU, for Node");
  run("npm", ["ci", "--prefix", "tests/bench", "--ignore-scripts", "--no-audit", "--no-fund"]);
}
// Without a GPU driver, Dawn can use the software one that comes with Chromium.
const software = "/usr/lib/chromium/vk_swiftshader_icd.json";
const hasGpu = process.platform !== "linux" || ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].some(existsSync);
const driver = !hasGpu && existsSync(software) ? { VK_DRIVER_FILES: software } : {};
if (!hasGpu && !args.includes("--small") && !["pages", "import"].includes(script)) {
  say("There is no GPU here, so this takes long. Add --small for small pictures.");
}
const pictures = script === "frames" && !args.includes("--pictures") ? ["--pictures", "test-results/bench"] : [];
run("node", [`tests/bench/${script}.mjs`, ...pictures, ...args], driver);
if (pictures.length > 0) say("The pictures are in test-results/bench");
