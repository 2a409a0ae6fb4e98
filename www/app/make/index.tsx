// The buttons that lead to the code editor, the brush and the engine export. All three load on first use.
import type { ComponentType, JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon, IconButton } from "../controls/Icon.tsx";
import { addEffectActions, type EffectActionProps, effectActions } from "../slots.ts";
import { report } from "../state/notices.ts";
import { faultOf } from "./faults.ts";
import "./make.css";
import { SUBJECTS } from "./paint/subjects.ts";
import { closeTool, isOpenOn } from "./tool.ts";

const code = () => import("./code/open.tsx");

function CodeButton(props: EffectActionProps): JSX.Element {
  const isOpen = isOpenOn("code", props.path);
  const toggle = (): void => (isOpen ? closeTool() : void code().then(({ openCode }) => openCode(props), report));
  return (
    <>
      {faultOf(props.id) && <span class="fault-flag">Error</span>}
      <IconButton icon="code" label="Source" pressed={isOpen} onClick={toggle} />
    </>
  );
}

function BrushButton(props: EffectActionProps): JSX.Element | null {
  const subject = SUBJECTS.find(({ suits }) => suits(props));
  if (!subject) return null;
  const isOpen = isOpenOn("brush", props.path);
  const open = async (): Promise<void> => (await import("./paint/open.tsx")).openBrush(subject, props);
  const toggle = (): void => (isOpen ? closeTool() : void open().catch(report));
  return <IconButton icon="brush" label={subject.title} pressed={isOpen} onClick={toggle} />;
}

function EngineButton(props: EffectActionProps): JSX.Element | null {
  const [loaded, setLoaded] = useState<{ EngineDialog: ComponentType<EffectActionProps & { close(): void }> }>();
  if (!props.schema) return null;
  const open = (): void => void import("./EngineDialog.tsx").then(setLoaded, report);
  return (
    <>
      <IconButton icon="export" label="Take it to an engine" onClick={open} />
      {loaded && <loaded.EngineDialog {...props} close={() => setLoaded(undefined)} />}
    </>
  );
}

function WriteYourOwn({ close }: { close: () => void }): JSX.Element {
  const start = (template: "blank" | "hologram"): void => {
    close();
    void code().then(({ startEffect }) => startEffect(template), report);
  };
  return (
    <>
      <button type="button" class="button" onClick={() => start("hologram")}>
        Hologram example
      </button>
      <button type="button" class="button primary" onClick={() => start("blank")}>
        <Icon name="code" /> Write your own
      </button>
    </>
  );
}

effectActions.value = [...effectActions.value, BrushButton, CodeButton, EngineButton];
addEffectActions.value = [...addEffectActions.value, WriteYourOwn];
