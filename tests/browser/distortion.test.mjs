// Water, glass, haze, fire and dissolve: what they show of the scene behind them, and how they layer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, mountView, pixels, useBrowser } from "./harness.mjs";

const browser = useBrowser();
const SIZE = 128;
const FRONT = { target: [0, 0, 0], yaw: 0, pitch: 0, distance: 5 };
const CLEAR_WATER = { density: 0, reflection: 0, foam: 0, caustics: 0 };

const flat = (color, more) => ({ unlit: true, color, ...more });
// Green and blue only, so that any red comes from elsewhere.
const pattern = (tiles) => flat("#00ffff", { map: "checker", tiling: [tiles, tiles] });
const backdrop = { model: "quad", position: [0, 0, -3], scale: 20, material: pattern(3) };
const bed = { model: "plane", position: [0, -2, 0], scale: 200, material: pattern(30) };

async function open(t, scene, options) {
  const page = await browser.open(t, options);
  await mountView(page, { scene: { camera: FRONT, background: "#000", sun: { shadows: false }, ...scene } });
  await page.evaluate(() => view.seek(1.3));
  return page;
}

async function after(page, patch) {
  await page.evaluate((patch) => view.update(patch), patch);
  return pixels(page);
}

/** Puts an object in as `subject`, in place of the last one. */
async function showing(page, subject) {
  await page.evaluate(() => view.update({ objects: { subject: null } }));
  return after(page, { objects: { subject } });
}

function* grid(step = 1) {
  for (let y = step >> 1; y < SIZE; y += step) for (let x = step >> 1; x < SIZE; x += step) yield [x, y];
}

const near = ([x, y], reach) =>
  [-reach, 0, reach].flatMap((dx) =>
    [-reach, 0, reach].map((dy) => [x + dx, y + dy].map((value) => Math.max(0, Math.min(SIZE - 1, value)))),
  );

const panes = (strength) => ({
  ball: { model: "sphere", scale: 3.5, effects: { refraction: { strength, reflection: strength ? 0 : 1 } } },
  "slanted pane": {
    model: "quad",
    scale: 4,
    rotation: [0, 55, 0],
    effects: { refraction: { strength, mode: "sine" } },
  },
  haze: { model: "quad", scale: 4, effects: { refraction: { strength, mode: "haze" } } },
});

const pond = (water) => ({ model: "plane", scale: 60, effects: { water: { ...CLEAR_WATER, ...water } } });

function assertNoRedMoved(name, plain, bent) {
  assert.ok(plain.count(([red]) => red > 200) > 60, `${name}: the red object is in view`);
  assert.ok(difference(plain, bent, 12) > 0.03, `${name}: the scene is bent`);
  const strays = [...grid()].filter((point) => bent.at(...point)[0] > 3 && plain.at(...point)[0] === 0);
  assert.deepEqual(strays, [], name);
}

test("what is in front of glass, haze or water never shows in it", async (t) => {
  const red = { model: "box", position: [0, 0, 2.2], scale: 0.4, material: flat("#f00") };
  const page = await open(t, { objects: { backdrop, red } });
  const plain = await pixels(page);
  for (const [name, subject] of Object.entries(panes(3))) assertNoRedMoved(name, plain, await showing(page, subject));

  // Seen at a slant, the water below this box on the screen is nearer to the eye than the box is.
  const hovering = { position: [0, 0.12, 0], scale: [1.5, 0.2, 0.2] };
  const dry = await after(page, {
    camera: { pitch: 18 },
    objects: { subject: null, backdrop: null, bed, red: hovering },
  });
  assertNoRedMoved("water", dry, await showing(page, pond({ strength: 3, ripples: 1 })));
});

test("strength 0 leaves the scene as it is", async (t) => {
  const page = await open(t, { objects: { backdrop } });
  const plain = await pixels(page);
  for (const [name, subject] of Object.entries(panes(0))) {
    assert.equal(difference(plain, await showing(page, subject), 1), 0, name);
  }

  for (const mode of ["noise", "sine", "swirl"]) {
    const still = await showing(page, { ...backdrop, effects: { warp: { mode, strength: 0 } } });
    const moved = await after(page, { objects: { backdrop: null, subject: { effects: { warp: { strength: 0.5 } } } } });
    assert.equal(difference(plain, still, 1), 0, `warp ${mode}`);
    assert.ok(difference(plain, moved, 12) > 0.1, `warp ${mode} moves the map`);
  }
  const dry = await after(page, { camera: { pitch: 50 }, objects: { subject: null, bed } });
  assert.equal(difference(dry, await showing(page, pond({ strength: 0 })), 1), 0, "water");
});

test("water shows mix(color, behind, 2^(-density × depth)), with depth along the view ray", async (t) => {
  const decode = (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4;
  const encode = (value) => (1.055 * value ** (1 / 2.4) - 0.055) * 255;
  const [color, behind] = [Buffer.from("2060a0", "hex"), Buffer.from("f0c030", "hex")];
  const page = await open(t, { objects: { bed: { ...bed, material: flat(behind.toString("hex")) } } });
  for (const [density, below, pitch] of [
    [0.5, 2, 89],
    [1, 0.5, 60],
    [0.3, 1.5, 35],
    [4, 3, 50],
  ]) {
    const water = pond({ density, color: color.toString("hex"), strength: 0 });
    const picture = await after(page, { camera: { pitch }, objects: { water, bed: { position: [0, -below, 0] } } });
    for (const [x, y] of grid(40)) {
      const [across, down] = [x, y].map((value) => (((value + 0.5) / SIZE) * 2 - 1) * Math.tan(Math.PI / 8));
      const angle = (pitch * Math.PI) / 180;
      const depth = (below * Math.hypot(across, down, 1)) / (Math.sin(angle) + down * Math.cos(angle));
      const clear = 2 ** (-density * depth);
      for (const channel of [0, 1, 2]) {
        const expected = encode(decode(color[channel]) * (1 - clear) + decode(behind[channel]) * clear);
        const shown = picture.at(x, y)[channel];
        assert.ok(Math.abs(shown - expected) <= 2, `density ${density} at ${x}, ${y}: ${shown}, not ${expected}`);
      }
    }
  }
});

test("the screen's edges do not smear", async (t) => {
  // The red background shows in a frame two pixels wide. Clamped reads would drag it far inward.
  const scale = 2 * 8 * Math.tan(Math.PI / 8) * (1 - 4 / SIZE);
  const page = await open(t, { background: "#f00", objects: { backdrop: { ...backdrop, scale } } });
  const plain = await pixels(page);
  assert.deepEqual([plain.at(1, 64)[0], plain.at(2, 64)[0]], [255, 0]);
  const covers = [
    { model: "quad", scale: 6, effects: { refraction: { mode: "sine", strength: 10, dispersion: 0 } } },
    { ...pond({ strength: 6, ripples: 1 }), rotation: [60, 0, 0], position: [0, 0, 1] },
  ];
  for (const cover of covers) {
    const bent = await showing(page, cover);
    assert.ok(difference(plain, bent, 12) > 0.2);
    const inside = [...grid()].filter((point) => point.every((value) => value >= 5 && value < SIZE - 5));
    assert.equal(inside.filter((point) => bent.at(...point)[0] > 3).length, 0);
  }
});

test("water mirrors what stands in it", async (t) => {
  const post = { model: "box", position: [0, 0.5, 0], scale: [0.6, 1, 0.6], material: flat("#f00") };
  const water = pond({ density: 5, color: "#004060", reflection: 1, ripples: 0 });
  const page = await open(t, { camera: { ...FRONT, pitch: 25 }, objects: { post, water } });
  const picture = await pixels(page);
  const redAt = async (point) => {
    const { x, y } = await page.evaluate((point) => view.project(point), point);
    const [red, green] = picture.at(x, y);
    return red > green + 40;
  };
  for (const height of [0.15, 0.4, 0.65, 0.9]) assert.ok(await redAt([0, -height, 0.3]), `${height} m up the post`);
  assert.ok(!(await redAt([0, -1.25, 0.3])), "above the post");
  assert.ok(!(await redAt([0.5, -0.5, 0.3])), "beside the post");
});

const SHAPE_CHANGERS = {
  waves: { water: { ...CLEAR_WATER, density: 50, color: "#00f", waves: 2, wavelength: 4, castShadow: true } },
  "dissolve holes": { dissolve: { amount: 0, speed: 0.25, scale: 3, edge: 0 } },
};

for (const [name, effects] of Object.entries(SHAPE_CHANGERS)) {
  test(`${name} are the same in the picture, a pick, the outline and the shadow`, async (t) => {
    // The camera looks along the sun's rays, so the subject covers exactly its shadow.
    const camera = { target: [0, 6, 0], yaw: 0, pitch: 45, distance: 2000, fov: 0.13 };
    const subject = { model: "plane", position: [0, 6, 0], scale: 3, material: flat("#00f"), effects };
    const floor = { model: "plane", scale: 20, pickable: false, material: { color: "#f00", roughness: 1 } };
    const page = await open(t, { camera, sun: { azimuth: 0, elevation: 45 }, objects: { subject, floor } });
    const spots = [...grid(2)].map(([x, y]) => [(x / SIZE - 0.5) * 4, 0, (y / SIZE - 0.5) * 6 - 6]);
    const project = () => page.evaluate((spots) => spots.map((spot) => view.project(spot)), spots);
    const isSubject = ([red, , blue]) => blue > red;
    const onSubject = await project();
    const earlier = await pixels(page);

    // Only time passes, which must be enough to redraw the shadow.
    await after(page, { camera: { target: [0, 0, -6], yaw: 90, pitch: 89, fov: 0.18 } });
    await page.evaluate(() => view.step(0.8));
    const [shadows, onFloor] = [await pixels(page), await project()];
    const picture = await after(page, { camera });
    const covered = (point) => isSubject(picture.at(...point));
    const isPlain = (point, reach = 1) => near(point, reach).every((other) => covered(other) === covered(point));
    const changed = [...grid()].filter((point) => isPlain(point) && covered(point) !== isSubject(earlier.at(...point)));
    assert.ok(changed.length > 100, "the shape changes with time");

    const lit = shadows.at(1, 1)[0];
    const wrong = onSubject.filter(({ x, y }, index) => {
      const point = [x, y].map(Math.floor);
      // Two pixels from an edge, past the blur of the shadow.
      return isPlain(point, 2) && covered(point) !== shadows.at(onFloor[index].x, onFloor[index].y)[0] < lit * 0.8;
    });
    assert.ok(wrong.length <= 2, `${wrong.length} spots of the shadow differ`);

    const probes = changed.filter((_, index) => index % Math.ceil(changed.length / 16) === 0);
    for (const [x, y] of probes) {
      const hit = await page.evaluate(([x, y]) => view.pick(x + 0.5, y + 0.5), [x, y]);
      assert.equal(hit !== null, covered([x, y]), `the pick at ${x}, ${y}`);
    }

    const outlined = await after(page, { objects: { subject: { effects: { outline: { color: "#0f0", width: 3 } } } } });
    const isLine = (point) => outlined.at(...point)[1] > 160;
    for (const point of grid()) {
      const nearby = (reach) => near(point, reach).some((other) => covered(other) && isPlain(other));
      if (covered(point) && isPlain(point)) assert.ok(!isLine(point), `a line on the subject at ${point}`);
      if (!covered(point) && isPlain(point) && near(point, 2).filter(covered).length >= 3 && nearby(3)) {
        assert.ok(outlined.at(...point)[1] > 100, `no line at ${point}`);
      }
    }
    assert.ok([...grid()].filter(isLine).length > 300);
  });
}

test("an endless sea reaches the horizon, and is framed by its own size", async (t) => {
  const sea = { ...pond({ density: 1, color: "#00f", waves: 0.5, endless: true }), scale: 20 };
  const page = await open(t, { camera: { yaw: 0, pitch: 10 }, objects: { sea } });
  assert.ok((await page.evaluate(() => view.camera.distance)) < 100);
  const picture = await pixels(page);
  const horizon = (SIZE / 2) * (1 - Math.tan(Math.PI / 18) / Math.tan(Math.PI / 8));
  for (const x of [0, 64, 127]) {
    assert.deepEqual([picture.at(x, horizon - 2)[2], picture.at(x, horizon + 4)[2] > 200], [0, true]);
  }
});

test("directional flow carries the texture along the current", async (t) => {
  // `uniform` runs toward +Z, which from above is down the screen: a tenth of the plane in a second.
  const flow = { mode: "directional", flowMap: "uniform", strength: 0.1, patches: 0.01 };
  const subject = { model: "plane", scale: 2 * 500 * Math.tan(Math.PI / 720), material: pattern(1), effects: { flow } };
  const page = await open(t, { camera: { ...FRONT, pitch: 89, distance: 500, fov: 0.5 }, objects: { subject } });
  const before = await pixels(page);
  await page.evaluate(() => view.step(1.25));
  const later = await pixels(page);
  const matches = (shift) =>
    [...grid(4)].filter(([x, y]) => y < 100 && Math.abs(before.at(x, y)[1] - later.at(x, y + shift)[1]) < 10).length;
  assert.ok(matches(16) > 760 && matches(0) < 300, `${matches(16)} and ${matches(0)} of 800`);
});

test("no slider's end makes a pixel that is not a number", async (t) => {
  const page = await open(t, { camera: { ...FRONT, pitch: 30 }, background: "sky", objects: { bed } });
  const schemas = await page.evaluate(() => ((view.debug = "nonFinite"), shaderyard.getEffects()));
  for (const id of ["water", "refraction", "fire", "dissolve", "warp", "flow"]) {
    const numbers = schemas[id].params.filter(({ type }) => type === "number");
    for (const mode of schemas[id].params.find(({ name }) => name === "mode")?.choices ?? [undefined]) {
      for (const end of [0, 1]) {
        const ends = numbers.map(({ name, min, range }) => [name, end ? range[1] : (min ?? Math.min(range[0], 0))]);
        const effects = { [id]: { ...Object.fromEntries(ends), ...(mode && { mode }) } };
        const picture = await showing(page, { model: "plane", scale: 4, material: { map: "checker" }, effects });
        assert.equal(
          picture.count(([r, g, b]) => r === 255 && g === 0 && b === 255),
          0,
          `${id} ${mode} ${end}`,
        );
      }
    }
  }
});

test("dissolve is whole at 0 and gone at 1", async (t) => {
  const page = await open(t, { objects: { subject: { model: "quad", scale: 3, material: flat("#00f") } } });
  const whole = await pixels(page);
  const at = (amount) => after(page, { objects: { subject: { effects: { dissolve: { amount, scale: 12 } } } } });
  const left = (picture) => picture.count(([r, g, b]) => r + g + b > 0) / whole.count(([, , blue]) => blue > 0);
  assert.equal(difference(whole, await at(0), 0), 0);
  assert.ok(Math.abs(left(await at(0.5)) - 0.5) < 0.12);
  assert.equal(left(await at(1)), 0);
});

test("fire, water, haze, glass and grass layer over a transparent page", async (t) => {
  const fire = { model: "quad", position: [0, 0.8, 1], scale: 2, effects: { fire: {} } };
  const water = { ...pond({ density: 1, color: "#0000c0" }), scale: [8, 1, 3] };
  const page = await open(t, { background: "transparent", camera: { ...FRONT, pitch: 30 }, objects: { water } });
  const wet = await pixels(page);
  assert.deepEqual(wet.at(64, 64), [0, 0, 192, 255]);
  assert.equal(wet.at(64, 2)[3], 0);

  const burning = await after(page, { objects: { fire } });
  const flames = [...grid()].filter((point) => burning.at(...point)[0] > 200);
  const overWater = flames.filter((point) => wet.at(...point)[3] === 255);
  assert.ok(overWater.length > 200, "the fire shows in front of the water");
  assert.ok(
    overWater.every((point) => burning.at(...point)[2] >= 191),
    "and only adds light to it",
  );
  const overPage = flames.filter((point) => wet.at(...point)[3] === 0);
  assert.ok(overPage.filter((point) => burning.at(...point)[3] > 100).length > 20, "and over the page");

  const haze = { model: "quad", position: [0, 1, 1.5], scale: 2.5, effects: { refraction: { mode: "haze" } } };
  const hazy = await showing(page, haze);
  const moved = flames.filter((point) => Math.abs(hazy.at(...point)[1] - burning.at(...point)[1]) > 12);
  assert.ok(moved.length > flames.length * 0.1, "the haze bends the fire");
  assert.ok(Math.abs(hazy.count(([red]) => red > 200) / flames.length - 1) < 0.25, "and keeps it");
  assert.equal(hazy.at(30, 10)[3], 0, "and leaves the page clear");

  const blades = { density: 60, height: 1, width: 0.08, topColor: "#0f0", bottomColor: "#0f0", dryness: 0 };
  const lawn = { model: "plane", scale: 2, position: [0, 0, -0.5], material: { color: "#000" } };
  const objects = { subject: null, fire: null, water: null, lawn: { ...lawn, effects: { grass: blades } } };
  const grassy = await after(page, { objects });
  const glass = { model: "sphere", position: [0, 1.2, 1.8], scale: 1.8, effects: { refraction: { strength: 0.2 } } };
  const glazed = await showing(page, glass);
  const green = (picture) => picture.count(([red, green, , alpha]) => green > red + 60 && alpha > 200);
  assert.ok(green(grassy) > 500 && green(glazed) > green(grassy) * 0.8, "the grass shows through the glass");
  assert.ok(difference(grassy, glazed, 12) > 0.05, "bent");
  assert.ok(glazed.count(([, , , alpha]) => alpha > 0 && alpha < 128) > 500, "and so does the page");
});

test("glass shows through glass", async (t) => {
  const pane = (model, z, tint) => ({ model, position: [0, 0, z], effects: { refraction: { strength: 0, tint } } });
  const objects = { far: pane("box", -1, "#ff0"), near: pane("quad", 1, "#0ff") };
  const page = await open(t, { background: "#fff", objects });
  assert.deepEqual((await pixels(page)).at(64, 64), [0, 255, 0, 255]);
});

test("a scene with nothing see-through copies nothing and keeps no copies", async (t) => {
  const init = () => {
    const { beginRenderPass } = GPUCommandEncoder.prototype;
    GPUCommandEncoder.prototype.beginRenderPass = function (...args) {
      window.passes++;
      return beginRenderPass.apply(this, args);
    };
  };
  const page = await open(t, { camera: { ...FRONT, pitch: 50 }, objects: { bed } }, { init });
  const cost = (water) =>
    page.evaluate(async (water) => {
      view.update({ objects: { water } });
      await view.ready();
      window.passes = 0;
      view.step(0.1);
      return { passes: window.passes, bytes: Math.round(view.stats.gpuBytes) };
    }, water);
  const dry = await cost(null);
  assert.equal(dry.passes, 1);
  const wet = await cost(pond({}));
  assert.ok(wet.passes > 1 && wet.bytes > dry.bytes);
  assert.deepEqual(await cost(null), dry);
});

test("foam rings a pillar's waterline from any side, and keeps off its sunken part and what hovers", async (t) => {
  const water = { ...CLEAR_WATER, foam: 0.6, strength: 0, ripples: 0, rippleMap: "none" };
  const objects = {
    sea: { model: "plane", scale: 40, effects: { water } },
    pillar: { model: "box", scale: [1, 8, 1], position: [0, -3.7, 0], material: flat("#000") },
    bird: { model: "sphere", scale: 0.5, position: [0, 0.9, -2], material: flat("#000") },
  };
  const page = await open(t, { objects });
  for (const [yaw, pitch] of [
    [0, 12],
    [45, 30],
    [200, 45],
    [90, 80],
  ]) {
    const picture = await after(page, { camera: { yaw, pitch, distance: 6 } });
    const redsAt = async (points) => {
      const places = await page.evaluate((points) => points.map((point) => view.project(point)), points);
      return places.map(({ x, y }) => picture.at(x, y)[0]);
    };
    // Round the pillar, so many metres from its walls, on the half that faces the camera.
    const foamAt = async (gap) => {
      const points = [-90, -60, -30, 0, 30, 60, 90].map((turn) => {
        const [x, z] = [Math.sin, Math.cos].map((wave) => wave(((yaw + turn) * Math.PI) / 180));
        const toWall = 0.5 / Math.max(Math.abs(x), Math.abs(z));
        return [x * (toWall + gap), 0, z * (toWall + gap)];
      });
      return redsAt(points);
    };
    const underBird = await redsAt([-0.3, 0, 0.3].map((x) => [x, 0, -2]));
    const [near, far] = [await foamAt(0.2), [...(await foamAt(0.9)), ...(await foamAt(1.5)), ...underBird]];
    assert.ok(Math.min(...near) > 40 && Math.max(...far) === 0, `from ${yaw}°, ${pitch}°: ${near} and ${far}`);
  }
});
