// The build turns each of the package's wasm files and its worker into a call of this.
import { gunzipSync } from "fflate";
import { fromBase64 } from "../html.ts";

/** Gives a function for the file's URL, which unpacks the file when it is first needed. */
export function embeddedFile(gzipBase64: string, type: string): () => URL {
  let url: string | undefined;
  return () => new URL((url ??= URL.createObjectURL(new Blob([gunzipSync(fromBase64(gzipBase64))], { type }))));
}
