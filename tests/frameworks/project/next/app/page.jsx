"use client";
import { Shaderyard } from "shaderyard/react";
import { drawn, failed, picked, scene } from "../../scene.js";

export default function Page() {
  return <Shaderyard id="view" style={{ width: 320 }} scene={scene} onLoad={drawn} onPick={picked} onError={failed} />;
}
