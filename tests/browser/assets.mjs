// Helpers for the tests of users' own models and images.
import { PNG } from "pngjs";

/** The colours of `quarters`: top left, top right, bottom left, bottom right. */
export const CORNERS = ["red", "green", "blue", "yellow"];

/** An 8 × 8 PNG in `CORNERS`. The yellow has no alpha. Takes pngjs's options. */
export function quarters(options) {
  const colors = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
    [255, 255, 0, 0],
  ];
  return png(8, 8, (x, y) => colors[(y >> 2) * 2 + (x >> 2)], options);
}

export function png(width, height, color, options) {
  const image = new PNG({ width, height });
  for (let at = 0; at < width * height; at++) image.data.set(color(at % width, Math.floor(at / width)), at * 4);
  return PNG.sync.write(image, options);
}

/** `quarters`, as the Basis Universal encoder writes it. The UASTC one is compressed with Zstandard. */
export const KTX2 = {
  etc1s: Buffer.from(
    "q0tUWCAyMLsNChoKAAAAAAEAAAAIAAAACAAAAAAAAAAAAAAAAQAAAAEAAAABAAAAaAAAADwAAACkAAAAJAAAAMgAAAAAAAAAkQAAAAAAAABZ" +
      "AQAAAAAAAAQAAAAAAAAAAAAAAAAAAAA8AAAAAAAAAAIAOACjAQIAAwMAAAgIAAAAAAAAAAA/AAAAAAAAAAAA/////0AAPw8AAAAAAAAAAP//" +
      "//8fAAAAS1RYd3JpdGVyAEJhc2lzIFVuaXZlcnNhbCAyLjUwAAAGAAMALAAAAA0AAAAwAAAAAAAAAAAAAAAAAAAAAgAAAAIAAAACAAAAIMBE" +
      "AAAAAAAA4kQEMBEAAAAAAIAsEAAmAAAAAAAAEAKACQAAAAAAAARwdDZUVVVVBQAAAKiqqqoCAMFEAAAAAAAA8t8niAEwBUAAAAAAgGQgAiIE" +
      "CAAAAIIopzjFAGACAAAAAAAAAQQAPw3kAA==",
    "base64",
  ),
  uastc: Buffer.from(
    "q0tUWCAyMLsNChoKAAAAAAEAAAAIAAAACAAAAAAAAAAAAAAAAQAAAAEAAAACAAAAaAAAACwAAACUAAAAJAAAAAAAAAAAAAAAAAAAAAAAAAC4" +
      "AAAAAAAAADAAAAAAAAAAQAAAAAAAAAAsAAAAAAAAAAIAKACmAQIAAwMAABAAAAAAAAAAAAB/AwAAAAAAAAAA/////x8AAABLVFh3cml0ZXIA" +
      "QmFzaXMgVW5pdmVyc2FsIDIuNTAAACi1L/0gQD0BANj3HwDgH3oAF+Af4B8CDwDg/x8C4AH3/x8AAHwEAEPtAoiZuU0BjA==",
    "base64",
  ),
};

/** Names the colour at the middle of each quarter of a picture. */
export function cornersOf({ width, height, at }) {
  const names = { "1,0,0": "red", "0,1,0": "green", "0,0,1": "blue", "1,1,0": "yellow" };
  return [0, 1, 2, 3].map((quarter) => {
    const color = at((0.25 + (quarter % 2) / 2) * width, (0.25 + (quarter >> 1) / 2) * height).slice(0, 3);
    return names[color.map((value) => (value > 240 ? 1 : value < 15 ? 0 : "?"))] ?? color.join();
  });
}

/** A scene of one object, "it", in which a `quad` exactly fills a square view. */
export function flatScene(object) {
  const camera = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 0.5 / Math.tan(Math.PI / 18), fov: 20 };
  return { version: 1, camera, background: "#000000", sun: { shadows: false }, objects: { it: object } };
}

/** Adds a URL, bytes, or bytes by path to `window.view`. Gives what `addAsset` does, or `{ error }`. */
export function addAsset(page, name, source) {
  const encode = (bytes) => Buffer.from(bytes).toString("base64");
  const given =
    typeof source === "string"
      ? { url: source }
      : source instanceof Uint8Array
        ? { file: encode(source) }
        : { files: Object.entries(source).map(([path, bytes]) => [path, encode(bytes)]) };
  return page.evaluate(
    ([name, { url, file, files }]) => {
      const blob = (text) => new Blob([Uint8Array.fromBase64(text)]);
      const source = url ?? (files ? Object.fromEntries(files.map(([path, text]) => [path, blob(text)])) : blob(file));
      return window.view.addAsset(name, source).catch(({ code, message }) => ({ error: { code, message } }));
    },
    [name, given],
  );
}

/** The messages of the view's "warning" or "error" events since this was last called, one a line. */
export function said(page, type) {
  return page.evaluate((type) => {
    const events = window.events.splice(0).filter((event) => event.type === type);
    return events.map(({ detail }) => detail.message).join("\n");
  }, type);
}
