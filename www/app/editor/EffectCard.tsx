import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Param, Schema } from "shaderyard";
import { Card } from "../controls/Card.tsx";
import { IconButton } from "../controls/Icon.tsx";
import { ParamRows } from "../controls/ParamRow.tsx";
import { Prose } from "../controls/Prose.tsx";
import { Row } from "../controls/Row.tsx";
import { effectActions } from "../slots.ts";
import { DEBUG_VIEWS } from "../stage/debugViews.ts";
import type { Json, Path } from "../state/json.ts";
import { debugView, setDebugView } from "../state/playback.ts";
import { effectSchemas } from "../state/schemas.ts";
import { currentPart, setValue } from "../state/store.ts";
import { inspection } from "./inspection.ts";

const WHEN: Param = {
  name: "when",
  type: "choice",
  default: "always",
  choices: ["always", "hover", "selected", "active", "hoverPart", "never"],
  help: "When the effect shows. Active is hovered or selected; hover part is only the part under the pointer.",
};

/** An effect with more parameters shows only its first few, its colours and those that are set, until asked. */
const MAX_PARAMS = 11;
const FIRST_PARAMS = 4;

function PartsRow({ path, chosen }: { path: Path; chosen: string[] | undefined }): JSX.Element | null {
  const parts = [...new Set([...inspection.value.parts, ...(chosen ?? [])])];
  if (!chosen && (parts.length < 2 || currentPart.value !== null)) return null;
  const set = (next: string[]): boolean => setValue([...path, "parts"], next.length > 0 ? next : null);
  return (
    <Row label="Only on" help="Limits the effect to some parts of the model." onReset={chosen && (() => set([]))}>
      <details class="parts">
        <summary>{chosen?.join(", ") ?? "All parts"}</summary>
        <div class="chips">
          {parts.map((part) => (
            <button
              key={part}
              type="button"
              class="chip"
              aria-pressed={chosen?.includes(part) ?? false}
              onClick={() =>
                set(chosen?.includes(part) ? chosen.filter((each) => each !== part) : [...(chosen ?? []), part])
              }
            >
              {part}
            </button>
          ))}
        </div>
      </details>
    </Row>
  );
}

function HowItWorks({ schema }: { schema: Schema }): JSX.Element {
  const views = DEBUG_VIEWS.filter(({ teaches }) => teaches(schema));
  return (
    <details class="how">
      <summary>How it works</summary>
      <p>
        <Prose text={schema.description} />
      </p>
      {views.length > 0 && (
        <div class="chips">
          <span>See</span>
          {views.map(({ id, title }) => (
            <button
              key={id}
              type="button"
              class="chip"
              aria-pressed={debugView.value === id}
              onClick={() => setDebugView(debugView.value === id ? null : id)}
            >
              {title}
            </button>
          ))}
        </div>
      )}
    </details>
  );
}

export function EffectCard({ id, path, values }: { id: string; path: Path; values: Json }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const schema = effectSchemas.value.get(id);
  const title = schema?.title || id;
  const params = schema?.params ?? [];
  // A parameter that is reset stays where it is.
  const everSet = useRef(new Set<string>()).current;
  for (const name of Object.keys(values)) everSet.add(name);
  const main = params.filter(({ name, type }, index) => index < FIRST_PARAMS || type === "color" || everSet.has(name));
  const hasTail = params.length > MAX_PARAMS && params.length > main.length + 1;
  const actions = (
    <>
      {effectActions.value.map((Action, index) => (
        <Action key={index} id={id} schema={schema} path={path} />
      ))}
      <IconButton icon="close" label={`Remove ${title}`} once onClick={() => setValue(path, null)} />
    </>
  );
  return (
    <Card title={title} actions={actions}>
      {schema ? <HowItWorks schema={schema} /> : <p class="empty">Its settings appear once it compiles.</p>}
      <ParamRows params={hasTail && !showsAll ? main : params} path={path} values={values} />
      {hasTail && (
        <button type="button" class="more" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Fewer settings" : `${params.length - main.length} more settings`}
        </button>
      )}
      <ParamRows params={[WHEN]} path={path} values={values} />
      <PartsRow path={path} chosen={values.parts as string[] | undefined} />
    </Card>
  );
}
