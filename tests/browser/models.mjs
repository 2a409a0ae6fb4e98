// Generated glTF files, for the import tests and benchmark.
const COMPONENTS = { Uint8Array: 5121, Uint16Array: 5123, Uint32Array: 5125, Float32Array: 5126 };
const TYPES = { 1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4" };

const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

export class Gltf {
  json = { asset: { version: "2.0" }, scenes: [{ nodes: [0] }], accessors: [], bufferViews: [], buffers: [{}] };
  bytes = Buffer.alloc(0);

  view(array) {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    this.json.bufferViews.push({ buffer: 0, byteOffset: this.bytes.length, byteLength: bytes.length });
    this.bytes = Buffer.concat([this.bytes, padded(bytes, 0)]);
    this.json.buffers[0].byteLength = this.bytes.length;
    return this.json.bufferViews.length - 1;
  }

  accessor(array, width) {
    const [min, max] = [Array(width).fill(Infinity), Array(width).fill(-Infinity)];
    array.forEach((value, at) => {
      min[at % width] = Math.min(min[at % width], value);
      max[at % width] = Math.max(max[at % width], value);
    });
    const layout = { componentType: COMPONENTS[array.constructor.name], type: TYPES[width] };
    return (
      this.json.accessors.push({ bufferView: this.view(array), count: array.length / width, min, max, ...layout }) - 1
    );
  }

  floats(rows) {
    return this.accessor(new Float32Array(rows.flat()), rows[0].length);
  }

  /** The first primitive of the first mesh. */
  get primitive() {
    return this.json.meshes[0].primitives[0];
  }

  show(name, attributes, indices) {
    this.json.nodes = [{ name, mesh: 0 }];
    this.json.meshes = [{ primitives: [{ attributes, indices: this.accessor(Uint32Array.from(indices), 1) }] }];
    return this;
  }

  material(material) {
    this.json.materials = [material];
    this.primitive.material = 0;
    return this;
  }

  /** An unlit material that shows the image. */
  picture(image, material = {}) {
    Object.assign(this.json, { images: [image], textures: [{ source: 0 }] });
    const surface = { baseColorTexture: { index: 0 } };
    return this.material({ pbrMetallicRoughness: surface, extensions: { KHR_materials_unlit: {} }, ...material });
  }

  clip(name, node, path, values) {
    const samplers = [{ input: this.floats([[0], [1]]), output: this.floats(values) }];
    (this.json.animations ??= []).push({ name, samplers, channels: [{ sampler: 0, target: { node, path } }] });
    return this;
  }

  glb() {
    const text = padded(Buffer.from(JSON.stringify(this.json)), " ");
    const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
    const header = [Buffer.from("glTF"), words(2, 28 + text.length + this.bytes.length, text.length)];
    return Buffer.concat([
      ...header,
      Buffer.from("JSON"),
      text,
      words(this.bytes.length),
      Buffer.from("BIN\0"),
      this.bytes,
    ]);
  }

  /** The JSON of a .gltf whose buffer is at `uri`; by default, in a data URI. */
  text(uri = `data:application/octet-stream;base64,${this.bytes.toString("base64")}`) {
    return JSON.stringify({ ...this.json, buffers: [{ ...this.json.buffers[0], uri }] });
  }
}

/** A metre square around the origin that faces +Z, as the built-in `quad` does. */
export function square() {
  const gltf = new Gltf();
  const uvs = [
    [0, 1],
    [1, 1],
    [1, 0],
    [0, 0],
  ];
  const attributes = {
    POSITION: gltf.floats(uvs.map(([u, v]) => [u - 0.5, 0.5 - v, 0])),
    TEXCOORD_0: gltf.floats(uvs),
  };
  return gltf.show("Sheet", attributes, [0, 1, 2, 0, 2, 3]);
}

/** A ball one metre across with about this many triangles. `bare` leaves out its normals and UVs. */
export function ball(triangles, { bare = false } = {}) {
  const rows = Math.round(Math.sqrt(triangles / 4));
  const columns = rows * 2;
  const count = (rows + 1) * (columns + 1);
  const [normals, uvs, indices] = [
    new Float32Array(count * 3),
    new Float32Array(count * 2),
    new Uint32Array(rows * columns * 6),
  ];
  for (let row = 0, vertex = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++, vertex++) {
      const [around, down] = [(column / columns) * 2 * Math.PI, (row / rows) * Math.PI];
      normals.set([Math.sin(down) * Math.sin(around), Math.cos(down), Math.sin(down) * Math.cos(around)], vertex * 3);
      uvs.set([column / columns, row / rows], vertex * 2);
      if (row === rows || column === columns) continue;
      const below = vertex + columns + 1;
      indices.set([vertex, below, below + 1, vertex, below + 1, vertex + 1], (row * columns + column) * 6);
    }
  }
  const gltf = new Gltf();
  const attributes = {
    POSITION: gltf.accessor(
      normals.map((value) => value / 2),
      3,
    ),
  };
  if (!bare) Object.assign(attributes, { NORMAL: gltf.accessor(normals, 3), TEXCOORD_0: gltf.accessor(uvs, 2) });
  return gltf.show("Ball", attributes, indices);
}

/**
 * A skinned ball with no UVs. In a second, "Step" carries it 2 m along X by its joint, and "Rise" lifts it 1 m by a
 * morph target.
 */
export function walker() {
  const gltf = ball(256, { bare: true });
  const each = (row) => Array(gltf.json.accessors[0].count).fill(row);
  gltf.primitive.attributes.JOINTS_0 = gltf.accessor(Uint8Array.from(each([0, 1, 0, 0]).flat()), 4);
  gltf.primitive.attributes.WEIGHTS_0 = gltf.floats(each([0.5, 0.5, 0, 0]));
  gltf.primitive.targets = [{ POSITION: gltf.floats(each([0, 1, 0])) }];
  gltf.json.nodes = [{ name: "Body", mesh: 0, skin: 0 }, { children: [2] }, {}];
  gltf.json.scenes[0].nodes = [0, 1];
  gltf.json.skins = [{ joints: [1, 2] }];
  return gltf
    .clip("Step", 2, "translation", [
      [0, 0, 0],
      [4, 0, 0],
    ])
    .clip("Rise", 0, "weights", [[0], [1]]);
}
