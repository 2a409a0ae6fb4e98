// Decides what dropped or chosen files are: an export, a scene with its files, models, or images.
import { report } from "../state/notices.ts";
import { openScene } from "../state/open.ts";
import { liveView } from "../state/store.ts";
import { addImages, addModel } from "./add.ts";
import { inTurn } from "./jobs.ts";
import { chooseFiles } from "./pick.ts";
import { supplyModels } from "./side-files.ts";
import { baseName, type FileSet, IMAGE_FILE, MODEL_FILE } from "./sources.ts";

const only = (files: FileSet, isWanted: (path: string) => boolean): FileSet =>
  new Map([...files].filter(([path]) => isWanted(path)));

async function addToScene(given: FileSet): Promise<void> {
  const hasModel = [...given.keys()].some((path) => MODEL_FILE.test(path));
  const files = hasModel ? given : await supplyModels(given);
  const paths = [...files.keys()];
  const models = paths.filter((path) => MODEL_FILE.test(path));
  if (paths.every((path) => IMAGE_FILE.test(path))) return addImages(files);
  const { missingAssets } = liveView();
  await addImages(only(files, (path) => IMAGE_FILE.test(path) && missingAssets.includes(baseName(path))));
  // The importer takes a zipped model, and has the right words for any other kind of file.
  if (models.length === 0) return addModel(paths[0]!, files);
  for (const model of models) {
    await addModel(
      model,
      only(files, (path) => path === model || !models.includes(path)),
    );
  }
}

async function route(files: FileSet): Promise<void> {
  if (files.size === 0) return;
  const mayHoldScene = [...files.keys()].some((path) => /\.(json|html?|zip)$/i.test(path));
  // The turn is taken at once, so that a scene which is chosen meanwhile does not get this scene's model.
  const found = await inTurn(async () => {
    const scene = mayHoldScene ? await (await import("./find-scene.ts")).findScene(files) : null;
    if (!scene) await addToScene(files);
    return scene;
  });
  if (found) await openScene(found.title, found.scene, found.readFiles);
}

export const openFiles = (files: FileSet | Promise<FileSet>): Promise<void> =>
  Promise.resolve(files).then(route).catch(report);

export const chooseAndOpenFiles = (): Promise<void> => openFiles(chooseFiles({ multiple: true }));
