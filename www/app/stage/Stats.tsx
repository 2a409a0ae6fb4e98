import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { liveView } from "../state/store.ts";

/** Slow enough to read. */
const REFRESH_MS = 250;

export function Stats(): JSX.Element {
  const [stats, setStats] = useState(() => liveView().stats);
  useEffect(() => {
    const timer = setInterval(() => setStats(liveView().stats), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const rows = {
    Frame: `${stats.frameMs.toFixed(1)} ms`,
    Draws: stats.draws.toLocaleString("en"),
    Triangles: stats.triangles.toLocaleString("en"),
    Blades: stats.blades.toLocaleString("en"),
    "GPU memory": `${(stats.gpuBytes / 2 ** 20).toFixed(1)} MB`,
  };
  return (
    <dl class="stats">
      {Object.entries(rows).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
