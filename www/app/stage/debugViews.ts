import type { Schema } from "shaderyard";
import type { DebugView } from "../state/playback.ts";

interface DebugViewInfo {
  id: NonNullable<DebugView>;
  title: string;
  /** How to read the picture. */
  legend: string;
  /** Whether it shows something of how an effect works, judged from the schema alone. */
  teaches: (schema: Schema) => boolean;
}

const hasImage = ({ params }: Schema, name: RegExp): boolean =>
  params.some((param) => param.type === "image" && name.test(param.name));

export const DEBUG_VIEWS: readonly DebugViewInfo[] = [
  {
    id: "wireframe",
    title: "Wireframe",
    legend: "The triangles that are drawn, after effects have moved them.",
    teaches: ({ kind, source }) => kind === "grass" || kind === "marker" || /\bfn vertex\b/.test(source),
  },
  {
    id: "uv",
    title: "UVs",
    legend: "Texture coordinates after effects have moved them: U is red, V is green.",
    teaches: ({ source }) => /\bfn uv\b/.test(source),
  },
  {
    id: "normals",
    title: "Normals",
    legend: "The direction each point faces: X is red, Y is green, Z is blue.",
    teaches: ({ kind, source }) => kind === "grass" || /\.normal\b/.test(source),
  },
  {
    id: "mask",
    title: "Masks",
    legend: "Where masked effects apply, from black to white.",
    teaches: (schema) => hasImage(schema, /mask/i) || /\.mask\b/.test(schema.source),
  },
  {
    id: "flow",
    title: "Flow vectors",
    legend: "The direction and strength of the current.",
    teaches: (schema) => hasImage(schema, /flow/i),
  },
  {
    id: "detail",
    title: "Detail levels",
    legend: "Each level of detail in its own colour. Zoom out to see them change.",
    teaches: ({ kind }) => kind === "grass",
  },
  {
    id: "nonFinite",
    title: "Invalid colours",
    legend: "Marks pixels whose colour is NaN or infinite.",
    teaches: () => false,
  },
];
