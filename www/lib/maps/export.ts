// Maps for a game engine.
import { encode } from "fast-png";
import { ShaderyardError } from "../error.ts";
import type { Material, TeamColorParams } from "../generated/effects.ts";
import { MAP_PREFIX } from "../references.ts";
import type { Size } from "../render-target.ts";
import { getSettings } from "../schemas.ts";
import type { Session } from "../session.ts";
import { View } from "../view.ts";
import { LiveMap } from "./live.ts";
import { mainTexture, primitivesOf, surfaceOf } from "./meshes.ts";
import { loadPaint } from "./module.ts";
import { NO_PIXELS, type Picture, pictureOf, type Pixels, readFlowNoise, readPixels } from "./pixels.ts";

const png = (data: Pixels, [width, height]: Size): Blob =>
  new Blob([encode({ width, height, data }) as Pixels], { type: "image/png" });

async function open(session: Session, source: string): Promise<Picture> {
  let picture: Picture | undefined;
  if (source.startsWith(MAP_PREFIX)) {
    const life = new AbortController();
    const drawn = await new LiveMap(session, source.slice(MAP_PREFIX.length), life.signal)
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
  return typeof picture === "string" ? [side, side] : [picture.pixels.width, picture.pixels.height];
}

export async function exportMap(view: View, source: string, { flow = false } = {}): Promise<Blob> {
  const session = View.sessionOf(view);
  const picture = await open(session, source);
  const size = await sizeOf(picture);
  const pixels = await readPixels(session, picture, size);
  if (flow) (await loadPaint()).add_noise(pixels, await readFlowNoise(session, size));
  return png(pixels, size);
}

/** What the document sets for one primitive. */
interface PrimitiveSettings {
  material: Material;
  effects: { teamColor?: TeamColorParams };
}

/** Each primitive that shows, with its colour map and its team colour, if that applies to it. */
function teamPrimitives(session: Session, object: string) {
  return primitivesOf(session, object).map((primitive) => {
    const { material, effects }: PrimitiveSettings = JSON.parse(primitive.settings);
    return { ...primitive, map: material.map ?? primitive.ownMap, team: effects.teamColor };
  });
}

export async function exportTeamMap(view: View, object: string, part?: string): Promise<Blob> {
  const [paint] = await Promise.all([loadPaint(), view.ready()]);
  const session = View.sessionOf(view);
  const whole = view.object(object);
  const all = teamPrimitives(session, object);
  const asked = all.filter(({ names }) => part === undefined || names.includes(part));
  const [main] = mainTexture(asked.some(({ team }) => team) ? asked.filter(({ team }) => team) : asked);
  const team =
    (part === undefined ? (whole.effects?.teamColor ?? main?.team) : (main?.team ?? whole.effects?.teamColor)) ?? {};
  const { source = "auto", invert = false } = team;
  if (source === "hue") {
    throw new ShaderyardError("invalid-scene", "A mask by hue is no image. Choose another source, or paint the mask.");
  }
  // Taken now, as the scene may change while the images are read.
  const sharing = main?.team ? all.filter(({ map }) => map === main.map) : [];
  const [plain, coloured] = [false, true].map((hasTeam) =>
    surfaceOf(
      paint,
      session,
      object,
      sharing.filter(({ team }) => !!team === hasTeam),
    ),
  );

  const named = (slot?: string | null) => (slot && slot !== "none" ? open(session, slot) : undefined);
  const albedo = typeof main?.map === "number" ? session.imagesOf(whole.model)[main.map] : await named(main?.map);
  const [ownWidth, ownHeight] = await sizeOf(albedo ?? "");
  // A small map, such as a palette, grows to hold the paint.
  const scale = team.paint ? Math.ceil(paint.map_side() / Math.max(ownWidth, ownHeight)) : 1;
  const size: Size = [ownWidth * scale, ownHeight * scale];
  const read = async (picture?: Picture) => (picture ? readPixels(session, picture, size) : NO_PIXELS);
  const pixels = albedo ? await read(albedo) : new Uint8Array(size[0] * size[1] * 4).fill(255);
  const mask = await read(source === "mask" ? await named(team.mask) : undefined);
  paint.add_team_mask(pixels, source, invert, mask, await read(await named(team.paint)));
  paint.exclude_from_team(pixels, size[0], plain, coloured);
  return png(pixels, size);
}
