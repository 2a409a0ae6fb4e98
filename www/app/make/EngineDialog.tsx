import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { exportMap, exportTeamMap, type Schema, tunedSource } from "shaderyard";
import { Dialog } from "../controls/Dialog.tsx";
import { sourceTitle } from "../controls/ImageInput.tsx";
import { copyText } from "../share/copy.ts";
import { download } from "../share/download.ts";
import type { EffectActionProps } from "../slots.ts";
import { type Json, recordAt } from "../state/json.ts";
import { notify, report } from "../state/notices.ts";
import { settingSchemas, titleOf } from "../state/schemas.ts";
import { currentObject, liveView } from "../state/store.ts";
import { valuesAt } from "./tool.ts";

interface OfferProps {
  title: string;
  help: string;
  verb: string;
  run: () => Promise<void>;
}

const LAYOUTS = new Map([
  ["flowMap", "Direction in R and G, speed in B, noise in A. Import it without sRGB or compression."],
  ["derivativeMap", "Slopes in A and G, height in B. Import it without sRGB."],
  ["windMap", "Gusts in R and G. Import it without sRGB."],
  ["normalMap", "Tangent space, green up. Import it as a normal map."],
  ["mask", "Grey. Import it without sRGB."],
]);

function Offer({ title, help, verb, run }: OfferProps): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const start = async (): Promise<void> => {
    setBusy(true);
    await run().catch(report);
    setBusy(false);
  };
  return (
    <li>
      <div>
        <h3>{title}</h3>
        <p>{help}</p>
      </div>
      <button type="button" class="button" aria-label={`${verb}: ${title}`} aria-busy={isBusy} onClick={start}>
        {verb}
      </button>
    </li>
  );
}

/** The slots that show a built-in or painted image. The user has the other files already. */
function mapOffers(schema: Schema | undefined, values: Json, object: string): OfferProps[] {
  return (schema?.params ?? []).flatMap(({ name, type, help, default: fallback }) => {
    const source = String(values[name] ?? fallback);
    if (type !== "image" || !(source.startsWith("map:") || settingSchemas.value?.images.includes(source))) return [];
    const run = async (): Promise<void> =>
      download(await exportMap(liveView(), source, { flow: name === "flowMap" }), "png", `${object} ${titleOf(name)}`);
    return {
      title: `${titleOf(name)} (${sourceTitle(source)})`,
      help: LAYOUTS.get(name) ?? help,
      verb: "Save PNG",
      run,
    };
  });
}

export function EngineDialog(props: EffectActionProps & { close(): void }): JSX.Element {
  const { id, schema, path, close } = props;
  const [object, part] = [path[1]!, path[2] === "parts" ? path[3] : undefined];
  const values = valuesAt(path) ?? {};
  const material = recordAt(currentObject.value, [...path.slice(2, -2), "material"]);
  const copy = async (): Promise<void> => {
    const text = tunedSource(schema!.source, values);
    if (await copyText(text)) return void notify("WGSL copied, with your values as its defaults.");
    download(new Blob([await text]), "wgsl", id);
    notify("The browser did not allow copying, so the WGSL was saved as a file.", "warning");
  };
  const team: OfferProps = {
    title: "Albedo and team mask",
    help: "The colour map, with the mask in A: black shows the team's colour.",
    verb: "Save PNG",
    run: async () => download(await exportTeamMap(liveView(), object, part), "png", `${object} team`),
  };
  const offers: OfferProps[] = [
    { title: "WGSL", help: "The effect's source, with your values as its defaults.", verb: "Copy", run: copy },
    ...(id === "teamColor" ? [team] : mapOffers(schema, values, object)),
    ...mapOffers(settingSchemas.value?.material, material, object),
  ];
  return (
    <Dialog title={`Take ${schema?.title || id} to an engine`} onClose={close}>
      <ul class="offers">
        {offers.map((offer) => (
          <Offer key={offer.title} {...offer} />
        ))}
      </ul>
    </Dialog>
  );
}
