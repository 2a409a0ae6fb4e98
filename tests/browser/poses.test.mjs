// Effects on imported meshes that lack UVs, and on ones that move.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addAsset, said } from "./assets.mjs";
import { difference, mountView, pixels, useBrowser } from "./harness.mjs";
import { ball, walker } from "./models.mjs";

const browser = useBrowser();
const SIZE = 64;
const camera = { target: [0.5, 0.5, 0], yaw: 0, pitch: 0, distance: 12, fov: 20 };

const update = (page, patch) => page.evaluate((patch) => window.view.update(patch), patch);
const seek = (page, time) => page.evaluate((time) => window.view.seek(time), time);

/** The mean place of the pixels that pass the test, in metres on the plane that the camera looks at. */
function middle({ at }, passes) {
  const found = [];
  for (let y = 0; y < SIZE; y++) for (let x = 0; x < SIZE; x++) if (passes(at(x, y))) found.push([x + 0.5, y + 0.5]);
  const metres = (2 * camera.distance * Math.tan((camera.fov * Math.PI) / 360)) / SIZE;
  const mean = (axis) => (found.reduce((sum, pixel) => sum + pixel[axis], 0) / found.length - SIZE / 2) * metres;
  return [camera.target[0] + mean(0), camera.target[1] - mean(1)];
}

function assertNear(found, wanted, what) {
  assert.ok(Math.hypot(found[0] - wanted[0], found[1] - wanted[1]) < 0.12, `${what} is at ${found}, not ${wanted}`);
}

test("outline, shadow, picks, shimmer and grass follow joints and morph targets", async (t) => {
  const page = await browser.open(t);
  // The sun is behind the camera and to its right, so the shadow falls on the wall 1.2 m to the left of the ball.
  const sun = { azimuth: 50, elevation: 0, shadows: true };
  const wall = { model: "quad", scale: 6, position: [0, 0, -1], material: { roughness: 1 }, pickable: false };
  await mountView(page, {
    scene: { camera, sun, background: "#ffffff", objects: { wall } },
    width: SIZE,
    height: SIZE,
  });
  const bare = await pixels(page);
  await addAsset(page, "walker", walker().glb());
  const material = { color: "#0000ff", unlit: true };
  const grass = {
    density: 150,
    height: 0.25,
    heightRandom: 0,
    windStrength: 0,
    topColor: "#00ff00",
    bottomColor: "#00ff00",
  };
  const isGreen = ([r, g, b]) => g > r + 30 && g > b + 30;
  const brightness = ([r, g, b]) => r + g + b;
  const lit = brightness(bare.at(SIZE / 2, SIZE / 2));

  for (const [animation, place] of [
    ["Step", [1.5, 0]],
    ["Rise", [0, 0.75]],
  ]) {
    const wear = async (effects) => {
      await update(page, { objects: { it: { effects: null } } });
      await update(page, { objects: { it: { effects } } });
      return pixels(page);
    };
    await update(page, { objects: { it: { model: "asset:walker", animation, material } } });
    await seek(page, 0.75);
    const outlined = await wear({ outline: { color: "#ff0000", width: 2 } });
    assertNear(
      middle(outlined, ([r, g, b]) => b > 200 && r + g < 40),
      place,
      "the mesh",
    );
    assertNear(
      middle(outlined, ([r, g, b]) => r > 200 && g + b < 80),
      place,
      "the outline",
    );
    const shadow = middle(
      outlined,
      (pixel) =>
        Math.min(...pixel) > 30 &&
        brightness(pixel) < lit - 60 &&
        Math.abs(pixel[0] - pixel[1]) < 30 &&
        pixel[2] < pixel[1] + 60,
    );
    assert.ok(
      Math.abs(shadow[1] - place[1]) < 0.15 && Math.abs(shadow[0] - place[0] + 1.2) < 0.35,
      `the shadow is at ${shadow}`,
    );

    const [hit, miss] = await page.evaluate(async (place) => {
      const pick = (point) => window.view.pick(...Object.values(window.view.project(point)));
      return [await pick([...place, 0.5]), await pick([-0.1, -0.2, 0])];
    }, place);
    assert.deepEqual([hit?.part, miss], ["Body", null]);
    assertNear(hit.point, place, "the pick");

    // The band lies where the posed mesh's middle is. It would miss the stored vertices.
    const axis = [...place, 0].map((value) => value / Math.hypot(...place));
    const shimmer = { color: "#00ff00", axis, frequency: 2, speed: (2 * Math.hypot(...place)) / 0.75, sharpness: 8 };
    assertNear(middle(await wear({ shimmer }), isGreen), place, "the shimmer");
    assertNear(middle(await wear({ grass }), isGreen), place, "the grass");
  }
});

test("project follows the pose, through loops, ends and changes of speed", async (t) => {
  const page = await browser.open(t);
  await mountView(page, { scene: { camera, background: "#000" }, width: SIZE, height: SIZE });
  await addAsset(page, "walker", walker().glb());
  const assertOnBall = async (what) => {
    const drawn = middle(await pixels(page), ([, , blue]) => blue > 128);
    const [part, whole, ball] = await page.evaluate(
      (drawn) => [{ object: "it", part: "Body" }, { object: "it" }, [...drawn, 0]].map((at) => window.view.project(at)),
      drawn,
    );
    for (const { x, y } of [part, whole]) {
      assert.ok(Math.hypot(x - ball.x, y - ball.y) < 0.5, `${what}: ${[x, y]}, not ${[ball.x, ball.y]}`);
    }
  };
  const it = { model: "asset:walker", material: { color: "#00f", unlit: true }, position: [-0.5, 0, 0] };
  for (const [animation, time] of [
    [{ clip: "Step" }, 1000.61],
    [{ clip: "Rise" }, 0.75],
    [{ clip: "Step", speed: -1 }, 0.2],
    [{ clip: "Step", loop: false }, 5.3],
    [{ clip: "Step", loop: false, speed: -1 }, 0.3],
  ]) {
    await update(page, { objects: { it: null } });
    await update(page, { objects: { it: { ...it, animation } } });
    await seek(page, time);
    await assertOnBall(JSON.stringify(animation));
  }
  await update(page, { objects: { it: { animation: { loop: true, speed: 0.1 } } } });
  await page.evaluate(() => window.view.step(1));
  await assertOnBall("after a change of speed");
});

test("a billboard's shadow turns with the camera while paused", async (t) => {
  const page = await browser.open(t);
  const source = "struct Params { unused: f32 } fn vertex(v: ptr<function, Vertex>, p: Params) { face_camera(v); }";
  const scene = (yaw) => ({
    camera: { target: [0, 0, 0], yaw, pitch: 40, distance: 6 },
    sun: { azimuth: 90, elevation: 45 },
    customEffects: { card: source },
    objects: {
      ground: { model: "plane", scale: 5 },
      card: { model: "quad", position: [0, 1, 0], effects: { card: {} } },
    },
  });
  await mountView(page, { scene: scene(80), width: SIZE, height: SIZE });
  const fresh = await pixels(page);
  await mountView(page, { scene: scene(0), width: SIZE, height: SIZE });
  await pixels(page);
  await update(page, { camera: { yaw: 80 } });
  assert.equal(difference(await pixels(page), fresh), 0);
});

test("each effect shows on a mesh with no UVs and on an animated one", async (t) => {
  const page = await browser.open(t);
  const wall = {
    model: "quad",
    scale: 6,
    position: [0, 0, -1],
    material: { map: "checker", tiling: [4, 4], unlit: true },
  };
  const scene = { camera: { ...camera, target: [0, 0, 0], distance: 5 }, sun: { shadows: false }, objects: { wall } };
  await mountView(page, { scene, width: SIZE, height: SIZE });
  await addAsset(page, "bare", ball(256, { bare: true }).glb());
  await addAsset(page, "walker", walker().glb());
  const schemas = await page.evaluate(() => window.shaderyard.getEffects());
  for (const object of [{ model: "asset:bare" }, { model: "asset:walker", animation: { clip: "Step", speed: 0.2 } }]) {
    const picture = async (id) => {
      await update(page, { objects: { it: null } });
      await update(page, {
        objects: { it: { ...object, material: { map: "checker" }, effects: id ? { [id]: {} } : {} } },
      });
      await page.evaluate((id) => {
        window.view.seek(0.1);
        if (id === "marker") window.view.spawnMarker("it", [0.1, 0, 0.5]);
        window.view.step(0.3);
      }, id);
      return pixels(page);
    };
    const plain = await picture();
    for (const id of Object.keys(schemas)) {
      const changed = difference(plain, await picture(id), 12);
      assert.ok(changed > 0.01, `${id} changes ${changed} of the picture of ${object.model}`);
    }
  }
  assert.equal(await said(page, "error"), "");
});
