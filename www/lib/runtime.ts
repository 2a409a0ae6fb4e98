// The wasm and the device, which all views on a page share. Nothing happens until the first is mounted.
import type { ErrorReport, GpuError } from "./core-types.ts";
import { ShaderyardError } from "./error.ts";
import init, { Adapter, type Gpu, take_panic_message } from "./generated/core.js";
import { NO_ADAPTER, whyUnsupported } from "./support.ts";
import type { MountOptions } from "./types.ts";

export interface Connection {
  gpu: Gpu;
  /** Resolves if the device is lost. */
  lost: Promise<void>;
}

/** What a view hears of the things that it shares. */
export interface Watcher {
  lost(): void;
  crashed(error: ShaderyardError): void;
  gpuError(error: ShaderyardError): void;
}

export const watchers = new Set<Watcher>();
let loaded: Promise<unknown> | undefined;
let connected: Promise<Connection> | undefined;
let crash: ShaderyardError | undefined;

export const toError = ({ code, message, path, line }: ErrorReport): ShaderyardError =>
  new ShaderyardError(code, message, path, line ?? undefined);

const fromGpuError = (error: GpuError): ShaderyardError =>
  error.type === "outOfMemory"
    ? new ShaderyardError("limit", "The GPU is out of memory. Use a smaller canvas, or fewer and smaller images.")
    : new ShaderyardError("internal", `The GPU refused a command: ${error.reason}`);

/** Runs a call into the core, and turns what it throws into a `ShaderyardError`. */
export function guarded<T>(call: () => T): T {
  if (crash) throw crash;
  try {
    return call();
  } catch (thrown) {
    if (thrown?.constructor === Object) throw toError(thrown as ErrorReport);
    // Anything else unwound through the core without letting it clean up, so it cannot be called again.
    const cause = take_panic_message() ?? thrown;
    crash = new ShaderyardError("internal", `Shaderyard stopped on a fault of its own (${cause}). Reload the page.`);
    for (const watcher of watchers) watcher.crashed(crash);
    throw crash;
  }
}

/** Runs `work`, and catches what the GPU makes of it, so that no other view hears of that. */
export function withErrorScope<T>(gpu: Gpu, work: () => T): { result: T; error: Promise<ShaderyardError | null> } {
  const scope = guarded(() => gpu.begin_error_scope());
  try {
    const result = work();
    return { result, error: guarded(() => scope.end()).then((error) => error && fromGpuError(error)) };
  } catch (thrown) {
    cleanUp(() => scope.free());
    throw thrown;
  }
}

/** Frees something of the core's. After a crash that cannot be done, and the views have been told. */
export function cleanUp(call: () => void): void {
  if (!crash) call();
}

export function loadCore(wasm?: MountOptions["wasm"]): Promise<unknown> {
  return (loaded ??= init({ module_or_path: wasm ?? new URL("./generated/core_bg.wasm", import.meta.url) }).catch(
    (error: Error) => {
      loaded = undefined;
      throw /unsafe-eval|content.security|CSP/i.test(error.message)
        ? new ShaderyardError("unsupported", "This page's content security policy lacks 'wasm-unsafe-eval'. Add it.")
        : new ShaderyardError("asset", `Shaderyard's wasm did not load (${error.message}). Check that it is served.`);
    },
  ));
}

export function connect(wasm?: MountOptions["wasm"]): Promise<Connection> {
  return (connected ??= open(wasm).catch((error: unknown) => {
    connected = undefined;
    throw error;
  }));
}

async function open(wasm: MountOptions["wasm"]): Promise<Connection> {
  const reason = await whyUnsupported();
  if (reason) throw new ShaderyardError("unsupported", reason);
  await loadCore(wasm);
  const adapter = await guarded(() => Adapter.request());
  if (!adapter) throw new ShaderyardError("unsupported", NO_ADAPTER);
  const gpu = await requestDevice(adapter).catch(() => {
    throw new ShaderyardError("unsupported", "The GPU refused a device. Restart the browser.");
  });
  gpu.on_error((error) => {
    // Not from inside the core's call, as a listener may call back in.
    queueMicrotask(() => watchers.forEach((watcher) => watcher.gpuError(fromGpuError(error))));
  });
  const lost = gpu.lost().then(() => {
    connected = undefined;
    for (const watcher of watchers) watcher.lost();
  });
  return { gpu, lost };
}

/**
 * wgpu names every limit that it knows, and a browser refuses a name that it does not know. The renderer keeps to
 * WebGPU's default limits, so the names are left out, for the length of this one synchronous call.
 */
function requestDevice(adapter: Adapter): Promise<Gpu> {
  const { prototype } = GPUAdapter;
  const original = prototype.requestDevice;
  prototype.requestDevice = function (this: GPUAdapter) {
    return original.call(this);
  };
  try {
    return guarded(() => adapter.request_device(navigator.gpu.getPreferredCanvasFormat() === "bgra8unorm"));
  } finally {
    prototype.requestDevice = original;
  }
}
