// node tests/bench/import.mjs [FILE.glb...], after `npm install` in this folder
// Loads large models in Chromium, beside three.js's GLTFLoader. Each figure is the median over fresh pages, so it
// includes fetching and starting the loader. With no files, it generates balls of 0.1, 1 and 10 million triangles.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BLANK_PAGE, launch, mountView, root, serve } from "../browser/harness.mjs";
import { ball } from "../browser/models.mjs";

const RUNS = 3;
const SIZE = 64;

/** Runs in the page: times `load` and then `draw`, and the longest that either keeps a timer waiting. */
function installStopwatch() {
  window.measure = async (load, draw) => {
    let [last, hold] = [performance.now(), 0];
    const tick = () => ([last, hold] = [performance.now(), Math.max(hold, performance.now() - last)]);
    const timer = setInterval(tick, 1);
    const start = performance.now();
    const model = await load();
    const loaded = performance.now() - start;
    await draw(model);
    await window.device.queue.onSubmittedWorkDone();
    tick();
    clearInterval(timer);
    return { loaded, drawn: performance.now() - start, hold };
  };
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    return (window.device = await requestDevice.apply(this, args));
  };
}

async function withShaderyard(page) {
  const scene = {
    background: "#202020",
    sun: { shadows: false },
    camera: { distance: 2 },
    objects: { it: { model: "box" } },
  };
  await mountView(page, { scene, width: SIZE, height: SIZE });
  return page.evaluate(async () => {
    // Out of the page, as the peer's is: to composite a canvas, the browser holds the main thread for a software GPU.
    window.view.canvas.remove();
    await window.device.queue.onSubmittedWorkDone();
    return window.measure(
      () => window.view.addAsset("model", "/model.glb"),
      () => (window.view.update({ objects: { it: { model: "asset:model" } } }), window.view.ready()),
    );
  });
}

function withThree(page) {
  return page.evaluate(async (size) => {
    const three = await import("three");
    const renderer = await new three.WebGPURenderer({ antialias: true }).init();
    renderer.setSize(size, size);
    const [scene, camera] = [new three.Scene(), new three.PerspectiveCamera(45)];
    const box = new three.Mesh(new three.BoxGeometry(), new three.MeshStandardMaterial());
    camera.position.z = 2;
    renderer.render(scene.add(box, new three.DirectionalLight()), camera);
    await window.device.queue.onSubmittedWorkDone();
    const load = async () => {
      const addons = ["loaders/GLTFLoader.js", "loaders/DRACOLoader.js", "libs/meshopt_decoder.module.js"];
      const [{ GLTFLoader }, { DRACOLoader }, { MeshoptDecoder }] = await Promise.all(
        addons.map((path) => import(`addons/${path}`)),
      );
      const draco = new DRACOLoader().setDecoderPath(window.addons + "libs/draco/gltf/");
      return new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder).loadAsync("/model.glb");
    };
    return window.measure(load, (gltf) => renderer.render(scene.remove(box).add(gltf.scene), camera));
  }, SIZE);
}

const files = process.argv.slice(2);
const models =
  files.length > 0
    ? files.map((file) => [basename(file), () => readFileSync(file)])
    : [
        ["0.1 million", () => ball(1e5).glb()],
        ["1 million", () => ball(1e6).glb()],
        ["10 million", () => ball(9.99e6).glb()],
        ["1 million, no normals or UVs", () => ball(1e6, { bare: true }).glb()],
      ];
const peer = await serve(join(root, "tests/bench/node_modules/three"), {
  headers: { "Access-Control-Allow-Origin": "*" },
});
const imports = { three: `${peer.url}/build/three.webgpu.js`, "addons/": `${peer.url}/examples/jsm/` };
const peerPage = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>
<script>window.addons = "${imports["addons/"]}"</script>`;
const browser = await launch();
const rows = [];
try {
  for (const [model, make] of models) {
    const file = make();
    const contestants = [
      { loader: "Shaderyard", html: BLANK_PAGE, run: withShaderyard, samples: [] },
      { loader: "three.js", html: peerPage, run: withThree, samples: [] },
    ];
    for (let round = 0; round < RUNS; round++) {
      for (const { html, run, samples } of contestants) {
        const page = await browser.open({ routes: { "/": html, "/model.glb": file }, init: installStopwatch });
        samples.push(await run(page));
        await page.close();
      }
    }
    for (const { loader, samples } of contestants) {
      const median = (key) => Math.round(samples.map((sample) => sample[key]).sort((a, b) => a - b)[RUNS >> 1]);
      rows.push({
        model,
        loader,
        "loaded (ms)": median("loaded"),
        "drawn (ms)": median("drawn"),
        "longest hold (ms)": median("hold"),
      });
    }
  }
} finally {
  await browser.close();
  peer.close();
}
console.table(rows);
