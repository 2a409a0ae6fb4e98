// The user's own files as values: their kinds, sizes and fingerprints.

/** One file, or a model with its side files by path. The model comes first. */
export type AssetSource = Blob | Record<string, Blob>;
/** A scene's files by the NAME of `asset:NAME`. A change makes a new map. */
export type SceneFiles = ReadonlyMap<string, AssetSource>;
/** Files by their path within a drop, a choice or an archive. */
export type FileSet = ReadonlyMap<string, Blob>;

export const ASSET_PREFIX = "asset:";
export const MODEL_FILE = /\.(glb|gltf|obj)$/i;
export const IMAGE_FILE = /\.(png|jpe?g|webp|avif|gif|bmp|ktx2)$/i;

/** Also for "stone.png 2", the second file of that name. */
export const isImageName = (name: string): boolean => IMAGE_FILE.test(name.replace(/ \d+$/, ""));
export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const stem = (path: string): string => baseName(path).replace(/\.[^.]+$/, "");

const blobsOf = (source: AssetSource): Blob[] => (source instanceof Blob ? [source] : Object.values(source));

export const sizeOf = (source: AssetSource): number => blobsOf(source).reduce((sum, blob) => sum + blob.size, 0);

export function sourceOf(files: FileSet): AssetSource {
  if (files.size !== 1) return Object.fromEntries(files);
  const [[path, file]] = files;
  return new File([file], baseName(path), { type: file.type });
}

/** A chosen file is only a reference to the disk, which breaks when the file is saved over. This copies the bytes. */
export async function copyOf(files: FileSet): Promise<FileSet> {
  const copies = new Map<string, Blob>();
  for (const [path, file] of files) {
    const bytes = await file.arrayBuffer().catch((cause: unknown) => {
      throw new Error(`${baseName(path)} changed while it was being read. Add it again.`, { cause });
    });
    copies.set(path, new Blob([bytes], { type: file.type }));
  }
  return copies;
}

const digests = new WeakMap<Blob, Promise<string>>();

function sha256(blob: Blob): Promise<string> {
  const compute = async (): Promise<string> => {
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
    return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  };
  if (!digests.has(blob)) digests.set(blob, compute());
  return digests.get(blob)!;
}

/** Sixteen hex digits of a file's name and contents. Links hold these, so the recipe must not change. */
export async function fingerprintOf(name: string, source: AssetSource): Promise<string> {
  const contents = await Promise.all(blobsOf(source).map(sha256));
  return (await sha256(new Blob([name, ...contents.sort()]))).slice(0, 16);
}
