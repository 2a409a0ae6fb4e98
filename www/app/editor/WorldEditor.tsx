import type { JSX } from "preact";
import { Card } from "../controls/Card.tsx";
import { ColorInput, longHex } from "../controls/ColorInput.tsx";
import { ParamRow, ParamRows } from "../controls/ParamRow.tsx";
import { Row } from "../controls/Row.tsx";
import { Segments } from "../controls/Segments.tsx";
import { cameraAsSeen } from "../share/scene-file.ts";
import { valueAt } from "../state/json.ts";
import { settingSchemas } from "../state/schemas.ts";
import { liveView, settings, setValue } from "../state/store.ts";

const BACKGROUNDS = { Sky: null, Color: "#20242b", None: "transparent" };
type Background = keyof typeof BACKGROUNDS;

function BackgroundCard(): JSX.Element {
  const background = String(settings.value.background ?? "sky");
  const kind: Background = longHex(background) ? "Color" : background === "transparent" ? "None" : "Sky";
  return (
    <Card title="Background">
      <Row label="Kind" help="A sky that follows the sun, an exact colour, or nothing, so that a page shows through.">
        <Segments
          label="Background"
          names={Object.keys(BACKGROUNDS) as Background[]}
          current={kind}
          onChange={(name) => setValue(["background"], BACKGROUNDS[name])}
        />
      </Row>
      {kind === "Color" && (
        <Row label="Color" help="Shown exactly, with no light or tone mapping.">
          <ColorInput
            label="Background color"
            value={background}
            onChange={(color, gesture) => setValue(["background"], color, gesture)}
          />
        </Row>
      )}
    </Card>
  );
}

function CameraCard(): JSX.Element {
  const written = settings.value.camera;
  const isWritten = ["target", "distance"].every((key) => valueAt(written, [key]) !== undefined);
  const live = liveView().camera;
  return (
    <Card title="Camera">
      {settingSchemas.value?.camera.params.map((param) => {
        const value = valueAt(written, [param.name]);
        // An automatic camera is written out whole, so that the document gives the picture that is being tuned.
        const set = (next: unknown, gesture: unknown): boolean =>
          setValue(["camera"], { ...(!isWritten && cameraAsSeen()), [param.name]: next }, gesture);
        const shown = { ...param, default: valueAt(live, [param.name]) ?? param.default } as typeof param;
        return <ParamRow key={param.name} param={shown} value={value} onChange={set} />;
      })}
    </Card>
  );
}

export function WorldEditor(): JSX.Element {
  return (
    <>
      <Card title="Sun">
        <ParamRows params={settingSchemas.value?.sun.params ?? []} path={["sun"]} values={settings.value.sun} />
      </Card>
      <BackgroundCard />
      <CameraCard />
    </>
  );
}
