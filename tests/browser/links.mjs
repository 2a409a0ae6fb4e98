// Links written apart from the product, for the tests of both browsers.
import { constants, deflateRawSync, deflateSync } from "node:zlib";

export const linkOf = (scene) => `#scene=${deflateSync(JSON.stringify(scene)).toString("base64url")}`;

/** What chat and mail programs make of a fragment. */
export function mangled(fragment) {
  const url = `https://example.com/yard/${fragment}`;
  return [
    `  ${url}\n`,
    `${url}.`,
    `(${url}),`,
    `<${url}>`,
    `${url}==`,
    `${url} is what I meant`,
    `${url}?utm_source=chat`,
    `${url}&fbclid=a-b_c`,
    `https://example.com/?utm_source=chat&scene=other${fragment}`,
    url.replace("scene=", "scene%3D").replaceAll("-", "%2D").replaceAll("_", "%5f"),
    encodeURIComponent(url),
    encodeURIComponent(encodeURIComponent(url)),
    fragment.slice(1),
  ];
}

/** A link that inflates to 2 GB of spaces. */
export function bomb() {
  const block = deflateRawSync(Buffer.alloc(2 ** 24, " "), { finishFlush: constants.Z_FULL_FLUSH });
  return `#scene=${Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(128).fill(block)]).toString("base64url")}`;
}
