// Shows scene.json with the files that page.json lists.
import { mount } from "./lib/index.js";

const message = document.querySelector("#message");
const play = document.querySelector("#play");

async function load(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} is missing. Upload the whole folder.`);
  return response;
}

/** One file, or a model and its side files by path. */
async function loadAsset({ name, files }) {
  const parts = await Promise.all(files.map(async ({ file, path }) => [path, await (await load(file)).blob()]));
  return [name, files[0].path === undefined ? parts[0][1] : Object.fromEntries(parts)];
}

message.textContent = "Loading…";
try {
  const [scene, page] = await Promise.all(["scene.json", "page.json"].map(async (path) => (await load(path)).json()));
  const assets = Object.fromEntries(await Promise.all(page.assets.map(loadAsset)));
  const paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const view = await mount(document.querySelector("canvas"), { scene, assets, paused });
  message.remove();
  play.hidden = !paused;
  play.onclick = () => {
    view.play();
    play.remove();
  };
} catch (error) {
  message.textContent = error.message;
}
