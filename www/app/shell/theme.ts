const KEY = "shaderyard:theme";
const { dataset } = document.documentElement;

/** Storage may be refused. The choice then lasts for this visit. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {
    // Nothing of the user's is lost.
  }
}

export function restoreTheme(): void {
  withStorage((storage) => (dataset.theme = storage.getItem(KEY) ?? ""));
}

export function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  // Choosing what the system has means following the system again.
  const choice = (dataset.theme = next === system ? "" : next);
  withStorage((storage) => storage.setItem(KEY, choice));
}
