// The document as it is shared: with the camera where it is now, and as a file that opens again.
import { MAX_SCENE_BYTES, type Scene } from "shaderyard";
import { type Json, recordAt } from "../state/json.ts";
import { liveView } from "../state/store.ts";

const rounded = (value: unknown): string =>
  JSON.stringify(value, (_, each: unknown) => (typeof each === "number" ? Number(each.toPrecision(5)) : each));

/** The live camera, without the noise of 32-bit floats. */
export const cameraAsSeen = (): Json => JSON.parse(rounded(liveView().camera)) as Json;

/** The document with the camera as it is now: one that is automatic or still gliding is not in the document. */
export function sceneAsSeen(): Scene {
  const { scene } = liveView();
  const [camera, written] = [cameraAsSeen(), recordAt(scene, ["camera"])];
  const agrees = Object.keys(written).every((key) => rounded(written[key]) === rounded(camera[key]));
  return agrees && "distance" in written && "target" in written ? scene : { ...scene, camera };
}

/** Indented where there is room. In a document at the very limit, even the live camera gives way. */
export function sceneFile(scene: Scene): Blob {
  const write = (document: Scene, indent?: number): Blob =>
    new Blob([JSON.stringify(document, null, indent)], { type: "application/json" });
  const compact = write(scene);
  if (compact.size > MAX_SCENE_BYTES) return write({ ...scene, camera: liveView().setting("camera") });
  const indented = write(scene, 2);
  return indented.size > MAX_SCENE_BYTES ? compact : indented;
}
