import { signal } from "@preact/signals";

export const openDialog = signal<"export" | "scenes" | "addObject" | "addEffect" | "help" | null>(null);

export const EXPORT_TABS = ["Link", "Embed", "Image", "Video", "Files"] as const;
export const exportTab = signal<(typeof EXPORT_TABS)[number]>("Embed");

export function closeDialog(): void {
  openDialog.value = null;
}
