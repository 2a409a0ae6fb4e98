// Whether the browser has WebGPU, and if not, why.

/** The adapter, or why there is none. @internal */
export async function findAdapter(): Promise<GPUAdapter | string> {
  if (globalThis.isSecureContext === false) return "WebGPU needs a secure page. Serve it over HTTPS or from localhost.";
  if (!globalThis.navigator?.gpu) return "This browser has no WebGPU. Try a current version of Chrome or Firefox.";
  const adapter = await navigator.gpu.requestAdapter().catch(() => null);
  if (adapter) return adapter;
  return "This browser found no GPU that WebGPU can use. Turn on hardware acceleration, or update the graphics driver.";
}

/** Whether this browser can draw. It downloads nothing. */
export async function isSupported(): Promise<boolean> {
  return typeof (await findAdapter()) !== "string";
}
