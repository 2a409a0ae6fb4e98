// Scenes and probes for the tests of embedding.
import { join } from "node:path";
import { build } from "rolldown";
import { decodePng, root } from "./harness.mjs";

export const RED = [255, 0, 0, 255];
export const BLUE = [0, 0, 255, 255];

/** A red box on blue that fills the middle of a view. Nothing in it moves. */
export const still = {
  background: "#00f",
  camera: { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 3 },
  objects: { box: { model: "box", material: { color: "#f00", unlit: true } } },
};

export const moving = { ...still, objects: { box: { ...still.objects.box, effects: { shimmer: {} } } } };

export const POSTER = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9"><path d="M0 0h16v9H0" fill="#0f0"/></svg>`;

/** A page that loads the element, with `body` in it. */
export const elementPage = (body) => `<!doctype html><meta charset="utf-8"><body style="margin: 0">
  <style>shader-yard { display: block; width: 160px; aspect-ratio: 16 / 9 }</style>
  <script type="module" src="/lib/element.js"></script>${body}`;

/** Runs in the page first. Gives it `devices`, a count of `submits`, and ways to wait. */
export function probe() {
  Object.assign(window, { devices: [], submits: 0 });
  window.next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  window.ticks = async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  };
  window.until = async (condition) => {
    for (const end = Date.now() + 90_000; !condition(); await ticks(1)) {
      if (Date.now() > end) throw new Error(`Never true: ${condition}`);
    }
  };
  /** How much is sent to the GPU in ten frames, once what is under way has passed. */
  window.activity = async () => {
    await ticks(5);
    const before = submits;
    await ticks(10);
    return submits - before;
  };
  if (!window.GPUAdapter) return;
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    const device = await requestDevice.apply(this, args);
    devices.push(device);
    return device;
  };
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (commands) {
    window.submits++;
    return submit.call(this, commands);
  };
}

/** What the visitor sees in the middle of an element. */
export async function middle(locator) {
  const picture = decodePng(await locator.screenshot());
  return picture.at(picture.width / 2, picture.height / 2);
}

/** The routes of /pasted.html, a page that renders a React component. */
export async function reactRoutes(component) {
  const [main, pasted] = ["main.jsx", "pasted.jsx"].map((name) => join(root, name));
  const sources = {
    [pasted]: component,
    [main]: `import { createRoot } from "react-dom/client";
      import Scene from "${pasted}";
      createRoot(document.querySelector("div")).render(<Scene />);`,
  };
  const { output } = await build({
    input: main,
    write: false,
    tsconfig: false,
    logLevel: "silent",
    plugins: [{ name: "pasted", resolveId: (id) => (id in sources ? id : null), load: (id) => sources[id] }],
    // The package is served as it is; it needs the bundle's one copy of React.
    resolve: { alias: { "shaderyard/react": join(root, "dist/lib/react.js") } },
    transform: { define: { "process.env.NODE_ENV": '"production"' } },
    output: { codeSplitting: false },
  });
  return {
    // Beside the package's wasm, where a user's bundler would have copied it.
    "/lib/pasted.js": output[0].code,
    "/pasted.html": '<!doctype html><div></div><script type="module" src="/lib/pasted.js"></script>',
  };
}
