import { withStorage } from "../state/storage.ts";

const KEY = "shaderyard:theme";
const { dataset } = document.documentElement;

export function restoreTheme(): void {
  withStorage(() => (dataset.theme = localStorage.getItem(KEY) ?? ""));
}

export function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (dataset.theme || system) === "dark" ? "light" : "dark";
  // Choosing what the system has means following the system again.
  const choice = (dataset.theme = next === system ? "" : next);
  withStorage(() => localStorage.setItem(KEY, choice));
}
