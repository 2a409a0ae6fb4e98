// The decoders' wasm. The page compiles each on first use, and hands it to the workers.
import { ShaderyardError } from "../error.ts";

export const pngWasm = lazyWasm(() => new URL("../generated/png_bg.wasm", import.meta.url));

export function lazyWasm(url: () => URL): () => Promise<WebAssembly.Module> {
  let compiled: Promise<WebAssembly.Module> | undefined;
  return () =>
    (compiled ??= fetch(url())
      // Browsers keep the optimised code of a streamed module for the next visit, but stream only this type.
      .then(async (response) =>
        response.headers.get("content-type") === "application/wasm"
          ? WebAssembly.compileStreaming(response)
          : WebAssembly.compile(await response.arrayBuffer()),
      )
      .catch((error: Error) => {
        compiled = undefined;
        throw new ShaderyardError("asset", `${url()} did not load (${error.message}). Check that it is served.`);
      }));
}
