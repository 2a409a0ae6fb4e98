// Compiles only if each marked line is an error, and no other.
import { createRef } from "react";
import { mount, type Scene, type View } from "shaderyard";
import "shaderyard/element";
import { Shaderyard } from "shaderyard/react";

const scene: Scene = { objects: { tank: { model: "tank", effects: { outline: { width: 3, when: "hover" } } } } };
const view = await mount(document.createElement("canvas"), { scene });
view.setEffect("tank", "teamColor", { color: "#2c6fd3" });
view.setEffect("tank", "outline", null);
view.update({ objects: { tank: { effects: { outline: { width: null } } } } });
view.addEventListener("pick", ({ detail, x }) => console.log(detail?.point[0], x));
document.querySelector("shader-yard")!.addEventListener("hover", ({ detail }) => console.log(detail?.part));
export const fine = <Shaderyard ref={createRef<View>()} scene={scene} onHover={({ detail }) => detail?.object} />;

// @ts-expect-error: a misspelt parameter
view.setEffect("tank", "teamColor", { colour: "#2c6fd3" });
// @ts-expect-error: a value of the wrong type
view.setEffect("tank", "outline", { width: "3" });
// @ts-expect-error: a misspelt parameter in a patch
view.update({ objects: { tank: { effects: { outline: { widht: 3 } } } } });
// @ts-expect-error: a misspelt parameter in a scene
export const misspelt: Scene = { objects: { tank: { model: "tank", effects: { outline: { widht: 3 } } } } };
// @ts-expect-error: a misspelt prop
export const prop = <Shaderyard pressets="meadow" />;
