// Files from the browser's dialog and from drops.
import type { FileSet } from "./sources.ts";

export const byPath = (files: Iterable<File>): FileSet =>
  new Map(Array.from(files, (file) => [file.webkitRelativePath || file.name, file]));

/** The browser's file dialog. Gives no files if it is cancelled. */
export function chooseFiles(options: { accept?: string; multiple?: boolean } = {}): Promise<FileSet> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(byPath(input.files ?? []));
    input.click();
  });
}

async function collect(entry: FileSystemEntry, files: Map<string, Blob>): Promise<void> {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.slice(1), file);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder's entries come a hundred at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return;
    for (const child of some) await collect(child, files);
  }
}

/** The files of a drop, folders included. Call it during the event: the browser withdraws them afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<FileSet> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return byPath(transfer.files);
  const files = new Map<string, Blob>();
  for (const entry of entries) await collect(entry, files);
  return files;
}
