// The wasm and the device, which all views on a page share. Nothing happens until the first is mounted.
import { type ErrorCode, ShaderyardError } from "./error.ts";
import init, { Gpu } from "./generated/core.js";
import { findAdapter } from "./support.ts";
import { fromTape, type Tape } from "./tape.ts";
import type { MountOptions } from "./types.ts";

export interface Connection {
  gpu: Gpu;
  device: GPUDevice;
  format: GPUTextureFormat;
}

export interface Fault {
  code: ErrorCode;
  message: string;
  path: string;
  line: number;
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

export const toError = ({ code, message, path, line }: Fault) => new ShaderyardError(code, message, path, line);

/** Runs a call into the core, and turns what it throws into a `ShaderyardError`. */
export function guarded<T>(call: () => T): T {
  if (crash) throw crash;
  try {
    return call();
  } catch (thrown) {
    if (Array.isArray(thrown)) throw toError(fromTape(thrown as Tape));
    // Anything else unwound through the core without letting it clean up, so it cannot be called again.
    crash = new ShaderyardError("internal", `Shaderyard stopped on a fault of its own (${thrown}). Reload the page.`);
    for (const watcher of watchers) watcher.crashed(crash);
    throw crash;
  }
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
  const adapter = await findAdapter();
  if (typeof adapter === "string") throw new ShaderyardError("unsupported", adapter);
  // The renderer keeps to WebGPU's default limits, so it asks for nothing.
  const requested = adapter.requestDevice().catch(() => {
    throw new ShaderyardError("unsupported", "The GPU refused a device. Restart the browser.");
  });
  const [device] = await Promise.all([requested, loadCore(wasm)]);
  const format = navigator.gpu.getPreferredCanvasFormat();
  const gpu = guarded(() => new Gpu(device, format === "bgra8unorm", device.adapterInfo?.vendor === "nvidia"));
  device.addEventListener("uncapturederror", ({ error }) => {
    const fault =
      error instanceof GPUOutOfMemoryError
        ? new ShaderyardError("limit", "The GPU is out of memory. Use a smaller canvas, or fewer and smaller images.")
        : new ShaderyardError("internal", `The GPU refused a command: ${error.message}`);
    for (const watcher of watchers) watcher.gpuError(fault);
  });
  void device.lost.then(() => {
    connected = undefined;
    for (const watcher of watchers) watcher.lost();
  });
  return { gpu, device, format };
}
