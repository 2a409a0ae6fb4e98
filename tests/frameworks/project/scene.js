// A red square that fills the middle of the view. It is a glTF file, so showing it takes the import worker too.
const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0]);
const bytes = btoa(String.fromCharCode(...new Uint8Array(corners.buffer)));
const gltf = {
  asset: { version: "2.0" },
  scenes: [{ nodes: [0] }],
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: "VEC3", min: [-1, -1, 0], max: [1, 1, 0] }],
  bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
  buffers: [{ byteLength: corners.byteLength, uri: `data:application/octet-stream;base64,${bytes}` }],
};

export const scene = {
  background: "#0000ff",
  camera: { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 5 },
  objects: {
    square: {
      model: `data:model/gltf+json;base64,${btoa(JSON.stringify(gltf))}`,
      material: { color: "#ff0000", unlit: true },
    },
  },
};

// Every page tells the test how it is doing through its title.
export const drawn = () => (document.title = "drawn");
export const picked = ({ detail }) => (document.title = `picked ${detail?.object}`);
export const failed = ({ detail }) => (document.title = `failed: ${detail.message}`);
