import { StrictMode, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { Shaderyard } from "shaderyard/react";

function App() {
  const view = useRef(null);
  const [color, setColor] = useState("#d33a2c");
  const [status, setStatus] = useState("Click the tank.");
  const scene = {
    background: "#e8e8e8",
    camera: { target: [0, 0.6, 0], yaw: 35, pitch: 22, distance: 6 },
    objects: { tank: { model: "tank", effects: { teamColor: { color }, outline: { when: "active" } } } },
  };

  return (
    <main style={{ maxWidth: 720, margin: "auto", fontFamily: "system-ui, sans-serif" }}>
      <Shaderyard
        ref={view}
        scene={scene}
        alt="A tank"
        onPick={({ detail }) => setStatus(`You picked ${detail?.part ?? "nothing"}.`)}
      />
      <p>
        <label>
          Team colour <input type="color" value={color} onChange={(event) => setColor(event.target.value)} />
        </label>{" "}
        <button onClick={() => view.current && setStatus(`At yaw ${Math.round(view.current.camera.yaw)}°.`)}>
          Where is the camera?
        </button>
      </p>
      <output>{status}</output>
    </main>
  );
}

createRoot(document.getElementById("root")).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
