// Maps and WGSL for a game engine.
import { encode } from "fast-png";
import { ShaderyardError } from "../error.ts";
import { describeEffect, getEffects, getSettings } from "../schemas.ts";
import type { Session } from "../session.ts";
import { View } from "../view.ts";
import { LiveMap } from "./live.ts";
import { loadMeshReader, mainTexture } from "./meshes.ts";
import { loadPaint } from "./module.ts";
import { FLOW_NOISE, NO_PIXELS, type Picture, pictureOf, type Pixels, readPixels, type Size } from "./pixels.ts";

const MAP = "map:";

const png = (data: Pixels, [width, height]: Size): Blob =>
  new Blob([encode({ width, height, data }) as Pixels], { type: "image/png" });

async function open(session: Session, source: string): Promise<Picture> {
  let picture: Picture | undefined;
  if (source.startsWith(MAP)) {
    const life = new AbortController();
    const drawn = await new LiveMap(session, source.slice(MAP.length), life.signal)
      .redraw()
      .finally(() => life.abort());
    picture = drawn?.images[0];
  } else picture = await pictureOf(session, source);
  if (!picture || (typeof picture === "string" && !(await getSettings()).images.includes(picture))) {
    throw new ShaderyardError("asset", `There is no image "${source}". Name one that is built in or in the scene.`);
  }
  return picture;
}

async function sizeOf(picture: Picture): Promise<Size> {
  const side = (await loadPaint()).map_side();
  return typeof picture === "string" ? [side, side] : [picture[1], picture[2]];
}

export async function exportMap(view: View, source: string, { flow = false } = {}): Promise<Blob> {
  const session = View.sessionOf(view);
  const picture = await open(session, source);
  const size = await sizeOf(picture);
  const pixels = await readPixels(session, picture, size);
  if (flow) (await loadPaint()).add_noise(pixels, await readPixels(session, FLOW_NOISE, size));
  return png(pixels, size);
}

export async function exportTeamMap(view: View, object: string, part?: string): Promise<Blob> {
  const [{ paint, piecesOf }] = await Promise.all([loadMeshReader(), view.ready()]);
  const session = View.sessionOf(view);
  const whole = view.object(object);
  const own = part === undefined ? undefined : whole.parts?.[part];
  const team = { ...whole.effects?.teamColor, ...own?.effects?.teamColor };
  const { source = "auto", invert = false } = team;
  if (source === "hue") {
    throw new ShaderyardError("invalid-scene", "A mask by hue is no image. Choose another source, or paint the mask.");
  }
  const [piece] = mainTexture(piecesOf(session, object, part === undefined ? team.parts : [part]));
  const named = (slot?: string | null) => (slot && slot !== "none" ? open(session, slot) : undefined);
  const map = own?.material?.map ?? whole.material?.map ?? piece?.map;
  const albedo = map?.startsWith("#")
    ? session.images.get(`model:${whole.model}`)?.[Number(map.slice(1))]
    : await named(map);

  const [ownWidth, ownHeight] = await sizeOf(albedo ?? "");
  // A small map, such as a palette, grows to hold the paint.
  const scale = team.paint ? Math.ceil(paint.map_side() / Math.max(ownWidth, ownHeight)) : 1;
  const size: Size = [ownWidth * scale, ownHeight * scale];
  const white = () => new Uint8Array(size[0] * size[1] * 4).fill(255);
  const read = (picture?: Picture) => (picture ? readPixels(session, picture, size) : undefined);
  const pixels = (await read(albedo)) ?? white();
  const hasMask = pixels.some((byte, at) => at % 4 === 3 && byte !== pixels[3]);
  const fromAlpha = source === "alpha" || (source === "auto" && hasMask);
  const start = source === "mask" ? ((await read(await named(team.mask))) ?? white()) : fromAlpha ? pixels : NO_PIXELS;
  paint.add_team_mask(pixels, start, fromAlpha ? 3 : 0, invert, (await read(await named(team.paint))) ?? NO_PIXELS);
  return png(pixels, size);
}

export async function tunedSource(source: string, values: object): Promise<string> {
  const builtIn = Object.values(await getEffects()).find((effect) => effect.source === source);
  const [{ params }, { images }, paint] = await Promise.all([
    builtIn ?? describeEffect(source),
    getSettings(),
    loadPaint(),
  ]);
  const tuned = Object.entries(values).flatMap(([name, value]: [string, unknown]) => {
    const type = params.find((param) => param.name === name)?.type;
    const words = [value].flat().join(" ");
    // A file or a painted map cannot be a default.
    if (!type || (type === "image" && words !== "none" && !images.includes(words))) return [];
    return [[name, type === "color" ? words.replace(/^#?/, "#") : words]];
  });
  const [names, words] = [0, 1].map((column) => tuned.map((row) => row[column]));
  return paint.with_defaults(source, names, words) ?? source;
}
