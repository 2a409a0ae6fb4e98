// A software GPU on Linux for Firefox and the Rust tests, which both draw through Vulkan: a loader and a driver.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { chromiumPath } from "./browsers.mjs";
import { condaPackages, provide, systemPackage } from "./install.mjs";
import { which } from "./shell.mjs";

const LOADER = "libvulkan.so.1";

const libraryFolders = () => (process.env.LD_LIBRARY_PATH ?? "").split(delimiter).filter(Boolean);
const firstFile = (folders, name) => folders.map((folder) => join(folder, name)).find(existsSync);

/** @returns {string | undefined} the loader's bare name, if the dynamic linker finds it by that */
function systemLoader() {
  const { stdout } = spawnSync(which("ldconfig") ?? "/sbin/ldconfig", ["-p"], { encoding: "utf8" });
  return stdout?.includes(LOADER) || firstFile(libraryFolders(), LOADER) ? LOADER : undefined;
}

/** @param {string} prefix @returns {string | undefined} the manifest of Mesa's software driver */
function lavapipe(prefix) {
  const folder = join(prefix, "share/vulkan/icd.d");
  const name = existsSync(folder) && readdirSync(folder).find((file) => file.startsWith("lvp_icd"));
  return name ? join(folder, name) : undefined;
}

async function swiftShader() {
  // Debian's `chromium` is a script, which starts the program in /usr/lib/chromium.
  return firstFile([dirname(realpathSync(await chromiumPath())), "/usr/lib/chromium"], "vk_swiftshader_icd.json");
}

/**
 * Finds or installs the loader and a driver. Where VK_DRIVER_FILES is set, it chooses the driver.
 * @returns {Promise<NodeJS.ProcessEnv>} the environment variables that make a program use them
 */
export async function vulkanEnvironment() {
  if (process.platform !== "linux") return {};
  const [loader, driver] = await provide(
    {
      name: "a Vulkan loader",
      remedy: `install ${LOADER} (on Debian, \`sudo apt-get install libvulkan1\`)`,
      sources: [
        systemPackage("libvulkan1", systemLoader),
        condaPackages(["libvulkan-loader"], (prefix) => firstFile([join(prefix, "lib")], LOADER)),
      ],
    },
    {
      name: "a Vulkan driver",
      remedy: "install one (on Debian, `sudo apt-get install mesa-vulkan-drivers`), or set VK_DRIVER_FILES",
      sources: [
        { name: "VK_DRIVER_FILES", find: () => process.env.VK_DRIVER_FILES },
        // Lavapipe takes thirty times as long to compile the shaders, so it comes after this.
        { name: "Chromium", find: swiftShader },
        systemPackage("mesa-vulkan-drivers", () => lavapipe("/usr")),
        condaPackages(["mesa-lavapipe"], lavapipe),
      ],
    },
  );
  return {
    VK_DRIVER_FILES: driver,
    // The variable's name in loaders before 1.3.207.
    VK_ICD_FILENAMES: driver,
    ...(loader !== LOADER && { LD_LIBRARY_PATH: [...libraryFolders(), dirname(loader)].join(delimiter) }),
  };
}
