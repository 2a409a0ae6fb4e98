// Whether the browser has WebGPU, and if not, why.

/** @internal */
export const NO_ADAPTER =
  "This browser found no GPU that WebGPU can use. Turn on hardware acceleration, or update the graphics driver.";

/** @internal */
export async function whyUnsupported(): Promise<string | undefined> {
  if (globalThis.isSecureContext === false) return "WebGPU needs a secure page. Serve it over HTTPS or from localhost.";
  if (!globalThis.navigator?.gpu) return "This browser has no WebGPU. Try a current version of Chrome or Firefox.";
  return (await navigator.gpu.requestAdapter().catch(() => null)) ? undefined : NO_ADAPTER;
}

/** Whether this browser can draw. It downloads nothing. */
export async function isSupported(): Promise<boolean> {
  return !(await whyUnsupported());
}
