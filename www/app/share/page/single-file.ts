// The script of an exported .html file: the whole package, and what shows the archive that the page holds.
import "shaderyard/element";
import { readArchive, unzip } from "../archive.ts";
import { fromBase64 } from "../html.ts";

const message = document.querySelector("#message")!;

async function show(): Promise<void> {
  const { scene, files } = await readArchive(unzip(fromBase64(document.querySelector("#archive")!.textContent)));
  const yard = document.querySelector("shader-yard")!;
  // The page holds all of its files, so it has no reason to contact anyone.
  yard.options = { assets: Object.fromEntries(files), allowOrigin: () => false };
  yard.scene = scene;
  message.remove();
}

show().catch((error: Error) => {
  message.textContent = `This file is damaged (${error.message}). Ask its sender for it again.`;
});
