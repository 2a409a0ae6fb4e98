import { describeEffect, type Scene } from "shaderyard";

const MAX_TITLES = 8;

/** What a consent question calls a scene's own effects. Reading a source does not run it. */
export async function effectTitles({ customEffects }: Scene): Promise<string[]> {
  const effects = customEffects instanceof Object ? Object.entries(customEffects) : [];
  const titleOf = async ([id, source]: [string, unknown]): Promise<string> =>
    (await describeEffect(String(source)).catch(() => null))?.title || id;
  const titles = await Promise.all(effects.slice(0, MAX_TITLES).map(titleOf));
  return effects.length > MAX_TITLES ? [...titles, `and ${effects.length - MAX_TITLES} more`] : titles;
}
