// Models through `addAsset`: how they arrive, and what is said when they cannot.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "node:test";
import { zipSync } from "fflate";
import { difference, mountView, pixels, root, serve, useBrowser } from "./harness.mjs";
import { addAsset, CORNERS, cornersOf, flatScene, KTX2, png, quarters, said } from "./assets.mjs";
import { NEEDS_CORPUS, corpus } from "./corpus.mjs";
import { ball, square } from "./models.mjs";

const browser = useBrowser();
const scene = flatScene({ model: "asset:it" });
const text = (value) => Buffer.from(value);
const fault = (name) => readFileSync(join(root, "tests/fixtures/faults", name));
const OBJ =
  "mtllib look.mtl\no Sheet\nv -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Paint\nf 1/1 2/2 3/3 4/4";

test("a textured model arrives whole, however it is packed", async (t) => {
  const loose = square().picture({ uri: "Textures/gr%C3%B6%C3%9Fe%20100%25.png" });
  const files = {
    "tank.gltf": text(loose.text("dáta ♻.bin")),
    "dáta ♻.bin": loose.bytes,
    "Textures/größe 100%.png": quarters(),
  };
  const renamed = (rename) => Object.fromEntries(Object.entries(files).map(([path, bytes]) => [rename(path), bytes]));
  const embedded = (bytes) => {
    const gltf = square();
    return gltf.picture({ bufferView: gltf.view(bytes) }).glb();
  };
  const archive = zipSync({ ...renamed((path) => `export/${path}`), "__MACOSX/._a.gltf": text("junk") });
  const sources = {
    "a .glb with no name": embedded(quarters()),
    ETC1S: embedded(KTX2.etc1s),
    UASTC: embedded(KTX2.uastc),
    "data URIs": text(
      square()
        .picture({ uri: `data:image/png;base64,${quarters().toString("base64")}` })
        .text(),
    ),
    "a folder": { ...renamed((path) => `export/${path}`), "export/Other/größe 100%.png": text("decoy") },
    "files picked one by one on a Mac": renamed((path) => path.split("/").at(-1).normalize("NFD").toUpperCase()),
    "a .zip": { "tank.zip": archive },
    "a .zip in a .zip": zipSync({ "source/tank.zip": archive, "licence.txt": text("Free") }),
    "a URL": "/models/tank.gltf?version=2",
    "a redirected URL": "/latest",
    "a URL of a .zip": "/models/tank.zip",
  };
  const routes = {
    ...renamed((path) => `/models/${path.split("/").map(encodeURIComponent).join("/")}`),
    "/models/tank.zip": archive,
    "/latest": (_, response) => response.writeHead(302, { Location: "/models/tank.gltf" }).end(),
  };
  const page = await browser.open(t, { routes });
  await mountView(page, { scene, width: 32, height: 32 });
  for (const [packing, source] of Object.entries(sources)) {
    await addAsset(page, "it", ball(16).glb());
    const bounds = { min: [-0.5, -0.5, 0], max: [0.5, 0.5, 0] };
    const partTree = [{ name: "Sheet", kind: "mesh", depth: 0 }];
    assert.deepEqual(
      await addAsset(page, "it", source),
      { triangles: 2, bounds, parts: ["Sheet"], animations: [], partTree, origin: [0, 0, 0], missingFiles: [] },
      packing,
    );
    assert.deepEqual(cornersOf(await pixels(page)), CORNERS, packing);
  }

  const library = text("newmtl Paint\nKd 1 1 1\nmap_Kd C:\\Users\\me\\paint.png");
  await page.evaluate(() => window.view.update({ objects: { it: { material: { unlit: true } } } }));
  const obj = await addAsset(page, "it", { "sheet.obj": text(OBJ), "look.mtl": library, "paint.png": quarters() });
  assert.deepEqual(obj.parts, ["Paint", "Sheet"]);
  assert.deepEqual(cornersOf(await pixels(page)), CORNERS);
});

test("bad input names the file, the cause and the remedy, and the scene stays as it was", async (t) => {
  const changed = (change) => {
    const gltf = square();
    change(gltf.json, gltf);
    return gltf.glb();
  };
  const good = square().glb();
  const stranger = await serve(join(root, "dist"), { routes: { "/tank.glb": good } });
  t.after(() => stranger.close());
  const html = "<!DOCTYPE html><title>Not found</title>";
  const tga = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 9, 9, 9]);
  const bomb = Buffer.from(zipSync({ "tank.glb": good }, { level: 0 }));
  bomb.writeUInt32LE(2 ** 30, bomb.lastIndexOf("PK\x01\x02") + 24);
  const routes = {
    "/page.glb": html,
    "/lonely.gltf": square().text("gone.bin"),
    "/app.gltf": square().text("fallback.bin"),
    "/fallback.bin": html,
    "/cut.glb": (request, response) =>
      response
        .writeHead(200, { "Content-Length": good.length })
        .write(good.subarray(0, 99), () => request.socket.destroy()),
  };
  const faults = [
    [
      { "tank.gltf": text(square().picture({ uri: "skin.png" }).text("tank.bin")) },
      /tank\.gltf.*missing.*"skin\.png", "tank\.bin".*Add/,
    ],
    ["/lonely.gltf", /lonely\.gltf.*gone\.bin.*404.*Check/],
    ["/app.gltf", /app\.gltf.*fallback\.bin.*HTML page.*Check/],
    ["/page.glb", /page\.glb.*HTML page.*Check/],
    ["/cut.glb", /cut\.glb.*cut off.*again/],
    [{ "tank.glb": good.subarray(0, 99) }, /tank\.glb.*cut off.*again/],
    [{ "tank.zip": zipSync({ "tank.glb": good }).subarray(0, 99) }, /tank\.zip.*cut off.*again/],
    [`${stranger.url}/tank.glb`, /tank\.glb.*CORS.*Access-Control-Allow-Origin/],
    [{ "tank.fbx": text("Kaydara FBX Binary  \0") }, /tank\.fbx.*FBX.*Export it as glTF/],
    [
      { "tank.zip": zipSync({ "a/tank.fbx": text("Kaydara FBX Binary  \0"), "a/skin.png": quarters() }) },
      /tank\.fbx.*FBX/,
    ],
    [{ "skin.tga": tga }, /skin\.tga.*TGA.*Export it as PNG/],
    [{ "tank.glb": changed((json) => (json.extensionsRequired = ["ACME_voxels"])) }, /tank\.glb.*ACME_voxels.*Export/],
    [{ "tank.glb": changed((json) => (json.accessors[0].count = 3)) }, /tank\.glb.*out of range.*Export/],
    [{ "tank.glb": changed((json) => (json.nodes[0].children = [0])) }, /tank\.glb.*cycle.*Export/],
    [{ "tank.glb": text("") }, /tank\.glb.*empty/],
    [{ "a.txt": text("a"), "b.txt": text("b") }, /no model/],
    [
      { "tank.glb": changed((json) => (json.accessors[2].count = 30_000_003)) },
      /tank\.glb.*10 million.*Simplify/,
      "limit",
    ],
    [{ "tank.zip": bomb }, /tank\.zip.*512 MB/, "limit"],
  ];
  const page = await browser.open(t, { routes });
  await mountView(page, { scene, width: 32, height: 32 });
  await addAsset(page, "it", ball(64).glb());
  const before = await pixels(page);
  for (const [source, message, code = "asset"] of faults) {
    const { error } = await addAsset(page, "it", source);
    assert.match(error?.message ?? "it loaded", message);
    assert.equal(error.code, code, error.message);
  }
  await page.evaluate(() => window.view.seek(0));
  assert.equal(difference(before, await pixels(page), 0), 0);
  assert.deepEqual(await page.evaluate(() => window.view.scene), scene);
  assert.equal((await addAsset(page, "it", good)).triangles, 2);
  // The browser itself reports the refusal by CORS.
  page.errors = page.errors.filter((error) => !error.includes("CORS"));
});

test("what cannot be shown warns, and the rest loads", async (t) => {
  const gltf = square();
  gltf.json.meshes[0].primitives.push({ ...gltf.primitive, mode: 0 });
  gltf.json.extensionsUsed = ["ACME_sparkle"];
  const page = await browser.open(t);
  await mountView(page, { scene: flatScene({ model: "box" }), width: 32, height: 32 });
  assert.equal((await addAsset(page, "a", { "dots.glb": gltf.glb() })).triangles, 2);
  assert.equal((await addAsset(page, "b", { "sheet.obj": text(OBJ) })).triangles, 2);
  assert.match(
    await said(page, "warning"),
    /dots\.glb.*ACME_sparkle.*\n.*dots\.glb.*points and lines.*\n.*sheet\.obj.*look\.mtl/,
  );
});

test("a map that is missing or unreadable is left out, with a warning that says why", async (t) => {
  const beside = (uri) => square().picture({ uri }).glb();
  const embedded = (bytes) => {
    const gltf = square();
    return gltf.picture({ bufferView: gltf.view(bytes) }).glb();
  };
  const tga = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 9, 9, 9]);
  // Its header and its end are sound, so that only decoding it finds the fault.
  const garbled = quarters().fill(7, 45, 60);
  const obj = { "tank.obj": text(OBJ), "look.mtl": text("newmtl Paint\nmap_Kd skin.png") };
  const cases = [
    [{ "tank.glb": beside("skin.png") }, /"skin\.png" is missing/, ["skin.png"]],
    [{ "tank.glb": beside("skin.tga"), "skin.tga": tga }, /skin\.tga.*TGA/, ["skin.tga"]],
    [{ "tank.glb": beside("skin.png"), "skin.png": garbled }, /skin\.png.*damaged/, ["skin.png"]],
    ["/tank.glb", /skin\.png.*404/, ["skin.png"]],
    [{ "tank.glb": embedded(quarters().subarray(0, 50)) }, /image 0.*cut off/, []],
    [{ "tank.glb": embedded(garbled) }, /image 0.*damaged/, []],
    [{ "tank.glb": embedded(KTX2.uastc.subarray(0, 200)) }, /image 0.*damaged/, []],
    [obj, /"skin\.png" is missing/, ["skin.png"]],
    [{ ...obj, "skin.png": garbled }, /skin\.png.*damaged/, ["skin.png"]],
  ];
  const page = await browser.open(t, { routes: { "/tank.glb": beside("skin.png") } });
  await mountView(page, { scene: flatScene({ model: "asset:it", material: { unlit: true } }), width: 32, height: 32 });
  for (const [source, cause, missing] of cases) {
    await addAsset(page, "it", embedded(quarters()));
    await said(page, "warning");
    const { error, missingFiles } = await addAsset(page, "it", source);
    assert.deepEqual([error, missingFiles], [undefined, missing]);
    assert.match(await said(page, "warning"), new RegExp(`^"tank.*without a map.*${cause.source}.*$`));
    assert.deepEqual((await pixels(page)).at(8, 8), [255, 255, 255, 255], cause.source);
  }
  await addAsset(page, "it", fault("missing-map.gltf"));
  assert.deepEqual((await pixels(page)).at(8, 8), [255, 0, 0, 255]);
});

test("a model at survey coordinates looks as it does at the origin", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { scene: flatScene({ model: "asset:it", scale: 0.4 }), width: 64, height: 64 });
  await addAsset(page, "it", fault("disc-near.gltf"));
  const near = await pixels(page);
  assert.deepEqual((await addAsset(page, "it", fault("disc-far.gltf"))).origin, [512_000, 5_403_000, 300]);
  assert.deepEqual([near.at(32, 32)[0], difference(near, await pixels(page), 0)], [255, 0]);
});

test("an OBJ's metallic and roughness maps count as their values do", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { scene: { ...scene, sun: { azimuth: 0, elevation: 10 } }, width: 32, height: 32 });
  const grey = (side, value) => png(side, side, () => [value, value, value, 255]);
  const picture = async (statements) => {
    const library = text(`# Blender 4.2.0 MTL File\nnewmtl Paint\nKd 0.8 0.3 0.1\n${statements}`);
    await addAsset(page, "it", {
      "a.obj": text(OBJ),
      "look.mtl": library,
      "m.png": grey(2, 204),
      "r.png": grey(5, 102),
    });
    return pixels(page);
  };
  const [metal, plastic] = [await picture("Pm 0.8\nPr 0.4"), await picture("Pr 0.4")];
  assert.ok(difference(metal, plastic, 2) > 0.5);
  for (const statements of ["map_refl m.png\nmap_Ns r.png", "map_Pm m.png\nNs 360", "Pm 0.8\nmap_Pr r.png"]) {
    assert.equal(difference(metal, await picture(statements), 2), 0, statements);
  }
  assert.equal(difference(plastic, await picture("map_Ns r.png"), 2), 0);
});

test("progress only rises, and an import can be cancelled at any point", async (t) => {
  const file = ball(40_000).glb();
  let stalled;
  const routes = {
    "/ball.glb": file,
    "/stalls.glb": (_, response) => {
      stalled = new Promise((resolve) => response.on("close", resolve));
      response.writeHead(200, { "Content-Length": file.length }).write(file.subarray(0, 5000));
    },
  };
  const page = await browser.open(t, { routes });
  await mountView(page, { scene: flatScene({ model: "box" }), width: 32, height: 32 });
  const { steps, outcomes, names } = await page.evaluate(async () => {
    const steps = [];
    window.view.addEventListener("progress", ({ detail }) => detail.name.includes("ball") && steps.push(detail));
    await window.view.addAsset("ball", "/ball.glb");
    const cancelled = (source) => {
      const controller = new AbortController();
      window.view.addEventListener("progress", () => controller.abort(), { once: true });
      return window.view.addAsset("other", source, { signal: controller.signal }).catch((error) => error.name);
    };
    const outcomes = [await cancelled("/stalls.glb"), await cancelled(await (await fetch("/ball.glb")).blob())];
    return { steps, outcomes, names: [window.view.getAsset("other") ?? null] };
  });
  const shares = steps.map(({ loaded, total }) => loaded / total);
  assert.ok(shares.length > 1);
  assert.deepEqual(
    shares,
    shares.toSorted((a, b) => a - b),
  );
  assert.equal(shares.indexOf(1), shares.length - 1);
  assert.deepEqual([outcomes, names], [["AbortError", "AbortError"], [null]]);
  await stalled;
});

test("each module is fetched only when a file needs it, and the workers end", async (t) => {
  const { requests } = await browser.server();
  const fetched = () =>
    requests
      .splice(0)
      .flatMap((path) => path.match(/import|texture/) ?? [])
      .join(" ");
  const page = await browser.open(t);
  fetched();
  await mountView(page, { scene: flatScene({ model: "tank" }), width: 32, height: 32 });
  await addAsset(page, "image", quarters());
  assert.deepEqual([fetched(), page.workers()], ["", []]);
  const ended = page.waitForEvent("worker").then((worker) => new Promise((resolve) => worker.on("close", resolve)));
  await addAsset(page, "model", square().glb());
  assert.match(fetched(), /^(import ?)+$/);
  await ended;
  await addAsset(page, "image", KTX2.uastc);
  assert.match(fetched(), /texture/);
});

test("every model of the corpus loads as expected and is drawn", NEEDS_CORPUS, async (t) => {
  const page = await browser.open(t);
  await mountView(page, { scene: flatScene({ model: "box" }), width: 48, height: 48 });
  for (const wanted of JSON.parse(readFileSync(join(corpus, "expected.json"))).models) {
    const folder = dirname(join(corpus, wanted.entry));
    const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = entries.map((entry) => join(entry.parentPath, entry.name));
    const info = await addAsset(
      page,
      "it",
      Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)])),
    );
    assert.deepEqual(
      [info.error, info.triangles, info.animations],
      [undefined, wanted.triangles, wanted.animations],
      wanted.name,
    );
    const [found, { min, max }] = [[...info.bounds.min, ...info.bounds.max], wanted.bounds];
    const tolerance = 1e-4 * Math.hypot(...max.map((value, axis) => value - min[axis]));
    assert.ok(
      [...min, ...max].every((value, at) => Math.abs(value - found[at]) < tolerance),
      wanted.name,
    );
    const shown = {
      background: "transparent",
      sun: { shadows: false },
      objects: { it: { model: "asset:it", fit: 1 } },
    };
    await page.evaluate((scene) => window.view.load({ scene }), shown);
    const covered = (await pixels(page)).count(([, , , alpha]) => alpha > 0);
    assert.equal(covered > 20, wanted.triangles > 0, `${wanted.name} covers ${covered} pixels`);
  }
  assert.equal(await said(page, "error"), "");
});
