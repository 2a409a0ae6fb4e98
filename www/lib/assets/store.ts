// The models and images that a view's scene can name as `asset:NAME`.
import type { AssetOptions, AssetSource, LoadOptions, ModelInfo, MountOptions } from "../types.ts";
import type { Decoded } from "./index.ts";

export interface AssetHost {
  allowOrigin: MountOptions["allowOrigin"];
  emit(type: string, detail: unknown): void;
  /** Shows a new or replaced asset in the scenes that use `store`. If it throws, the earlier asset stays. */
  supply(store: AssetStore, name: string, decoded: Decoded): void;
}

interface PendingAsset {
  result: Promise<ModelInfo | undefined>;
  controller: AbortController;
  /** The later `add` of the same name that cancelled this one. */
  successor?: PendingAsset;
}

export class AssetStore {
  readonly decoded = new Map<string, Decoded>();
  readonly #sources = new Map<string, AssetSource>();
  readonly #pending = new Map<string, PendingAsset>();
  readonly #life = new AbortController();
  readonly #host: AssetHost;

  constructor(host: AssetHost) {
    this.#host = host;
  }

  source(name: string): AssetSource | undefined {
    return this.#sources.get(name);
  }

  /** The latest call for a name wins: an earlier one stops its work, and settles as the latest does. */
  add(name: string, source: AssetSource, options: AssetOptions = {}): Promise<ModelInfo | undefined> {
    const controller = new AbortController();
    const signals = [this.#life.signal, controller.signal, options.signal ?? controller.signal];
    const result = this.#decode(name, source, { ...options, signal: AbortSignal.any(signals) })
      .catch((error: unknown) => pending.successor?.result ?? Promise.reject(error))
      .finally(() => pending.successor || this.#pending.delete(name));
    const pending: PendingAsset = { result, controller };
    const earlier = this.#pending.get(name);
    this.#pending.set(name, pending);
    if (earlier) {
      earlier.successor = pending;
      earlier.controller.abort();
    }
    return result;
  }

  /** A store of exactly `assets`. A file that this one has decoded is not decoded again. */
  async replacement({ assets = {}, signal, onAssetError }: LoadOptions): Promise<AssetStore> {
    const next = new AssetStore(this.#host);
    const add = async ([name, source]: [string, AssetSource]): Promise<void> => {
      if (this.#sources.has(name) && this.#sources.get(name) === source) {
        return next.#keep(name, source, this.decoded.get(name)!);
      }
      await next.add(name, source, { signal }).catch((error: Error) => {
        if (signal?.aborted || !onAssetError) throw error;
        onAssetError(name, error);
      });
    };
    try {
      await Promise.all(Object.entries(assets).map(add));
      return next;
    } catch (error) {
      next.dispose();
      throw error;
    }
  }

  /** Resolves once what is being decoded now has succeeded or failed. */
  async settled(): Promise<void> {
    await Promise.allSettled([...this.#pending.values()].map(({ result }) => result));
  }

  /** What is still being decoded rejects with `reason`, by default an `AbortError`. */
  dispose(reason?: unknown): void {
    this.#life.abort(reason);
    this.decoded.clear();
    this.#sources.clear();
  }

  async #decode(name: string, source: AssetSource, options: AssetOptions & { signal: AbortSignal }) {
    const { allowOrigin, emit, supply } = this.#host;
    // A copy, as a file input's list changes and an iterator is read only once.
    const given = source instanceof Object && Symbol.iterator in source ? [...source] : source;
    const { decode } = await import("./index.ts");
    const decoded = await decode(given, { ...options, name, emit, allowOrigin });
    options.signal.throwIfAborted();
    supply(this, name, decoded);
    this.#keep(name, given, decoded);
    return decoded.model?.info;
  }

  #keep(name: string, source: AssetSource, decoded: Decoded): void {
    this.decoded.set(name, decoded);
    this.#sources.set(name, source);
  }
}
