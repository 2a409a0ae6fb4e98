// A few workers that start when there is a job and end soon after, which frees their memory.
import { ShaderyardError } from "../error.ts";
import type { Jobs, Reply } from "./jobs.ts";

const MAX_WORKERS = 3;
/** Long enough to serve a model's next step, such as its side files or textures. */
const IDLE_MS = 1000;

const idle = new Map<Worker, ReturnType<typeof setTimeout>>();
const waiting = new Set<() => void>();
let busy = 0;
let wrapperUrl: string | undefined;

function start(): Worker {
  const url = new URL(String(new URL("./worker.ts", import.meta.url)), location.href);
  // A single-file page holds it as a classic script, since Chromium starts no module worker for a page on disk.
  if (url.protocol === "blob:") return new Worker(url);
  if (url.origin === location.origin) return new Worker(url, { type: "module" });
  // A worker's script must be same-origin, but it may import from a CDN. A 'self' policy allows only the first.
  wrapperUrl ??= URL.createObjectURL(new Blob([`import ${JSON.stringify(url.href)}`], { type: "text/javascript" }));
  return new Worker(wrapperUrl, { type: "module" });
}

function take(): Worker {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  return start();
}

function rest(worker: Worker): void {
  const end = () => (idle.delete(worker), worker.terminate());
  worker.onerror = (event) => (event.preventDefault(), end());
  idle.set(worker, setTimeout(end, IDLE_MS));
}

/** Starts a worker for a job that is about to come. */
export function warmUp(): void {
  if (busy === 0) rest(take());
}

/** Hands a free place to the job that has waited longest. */
function admit(): void {
  for (const begin of waiting) {
    if (busy >= MAX_WORKERS) return;
    waiting.delete(begin);
    begin();
  }
}

/** `input` may still be loading while the worker starts. `name` is the file that errors are about. */
export function runJob<Kind extends keyof Jobs>(
  kind: Kind,
  input: Promise<Jobs[Kind]["input"]> | Jobs[Kind]["input"],
  { name, signal, onProgress }: { name: string; signal?: AbortSignal; onProgress?: (share: number) => void },
): Promise<Jobs[Kind]["output"]> {
  return new Promise((resolve, reject) => {
    let worker: Worker | undefined;
    const finish = (release: (worker: Worker) => void) => {
      signal?.removeEventListener("abort", abort);
      waiting.delete(begin);
      if (!worker) return;
      worker.onmessage = worker.onerror = null;
      release(worker);
      worker = undefined;
      busy--;
      admit();
    };
    // After a failure the worker's wasm may be in any state.
    const fail = (error: unknown) => (finish((worker) => worker.terminate()), reject(error));
    const abort = () => fail(signal?.reason);
    const cannotStart = () => {
      const remedy = "Check that it is served, and that the page's policy has worker-src 'self' (blob: for a CDN).";
      fail(new ShaderyardError("asset", `"${name}" cannot be read: the import worker did not start. ${remedy}`));
    };
    const begin = () => {
      try {
        worker = take();
      } catch {
        return cannotStart();
      }
      busy++;
      worker.onerror = (event) => (event.preventDefault(), cannotStart());
      worker.onmessage = ({ data }: MessageEvent<Reply<Jobs[Kind]["output"]>>) => {
        if ("progress" in data) return onProgress?.(data.progress);
        if ("code" in data) return fail(new ShaderyardError(data.code, `"${name}": ${data.message}`));
        finish(rest);
        resolve(data.output);
      };
      loaded.then((input) => worker?.postMessage({ kind, input })).catch(fail);
    };
    const loaded = Promise.resolve(input);
    loaded.catch(fail);
    if (signal?.aborted) return abort();
    signal?.addEventListener("abort", abort);
    waiting.add(begin);
    admit();
  });
}
