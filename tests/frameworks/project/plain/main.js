import { encodeLink, mount } from "shaderyard";
import { drawn, failed, picked, scene } from "../scene.js";

const link = await encodeLink(scene);
await mount(document.querySelector("canvas"), { link, on: { pick: picked, error: failed, warning: failed } });
drawn();
