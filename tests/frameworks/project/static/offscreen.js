import { mount } from "../node_modules/shaderyard/dist/lib/index.js";
import { scene } from "../scene.js";

let view;
self.onmessage = async ({ data: { canvas, x, y } }) => {
  try {
    if (canvas) view = await mount(canvas, { scene });
    postMessage(canvas ? "drawn" : `picked ${(await view.pick(x, y))?.object}`);
  } catch (error) {
    postMessage(`failed: ${error.message}`);
  }
};
