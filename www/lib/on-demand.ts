import { ShaderyardError } from "./error.ts";

/** A wasm module that is fetched on first use, and again after a failure. */
export function onDemand(init: (options: { module_or_path: URL }) => Promise<unknown>, url: () => URL) {
  let loaded: Promise<unknown> | undefined;
  return (): Promise<unknown> =>
    (loaded ??= init({ module_or_path: url() }).catch((error: Error) => {
      loaded = undefined;
      throw new ShaderyardError("asset", `${url()} did not load (${error.message}). Check that it is served.`);
    }));
}
