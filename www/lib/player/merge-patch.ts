type Entries = Record<string, unknown>;

const isEntries = (value: unknown): value is Entries => typeof value === "object" && !!value && !Array.isArray(value);

/** A deep copy that, unlike structuredClone, reads through a framework's reactive proxies. */
export function copy<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copy) as T;
  if (!isEntries(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, copy(child)])) as T;
}

/** The JSON merge patch (RFC 7386) that turns `from` into `to`, or undefined if they are equal. */
export function difference(from: unknown, to: unknown): unknown {
  if (!isEntries(from) || !isEntries(to)) {
    return JSON.stringify(from ?? null) === JSON.stringify(to ?? null) ? undefined : (to ?? null);
  }
  const own = (entries: Entries, key: string) => (Object.hasOwn(entries, key) ? entries[key] : undefined);
  const changes = Object.keys({ ...from, ...to })
    .map((key) => [key, difference(own(from, key), own(to, key))])
    .filter(([, change]) => change !== undefined);
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
