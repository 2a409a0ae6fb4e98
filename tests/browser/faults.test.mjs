// The GPU's failures, and what a view leaves behind.
import assert from "node:assert/strict";
import { test } from "node:test";
import { scene as imported } from "../frameworks/project/scene.js";
import { RED, middle, probe, still } from "./guest.mjs";
import { difference, mountView, pixels, useBrowser } from "./harness.mjs";

const browser = useBrowser();
const model = imported.objects.square.model;
const open = (t) => browser.open(t, { init: probe });
const errors = (page) => page.evaluate(() => events.filter(({ type }) => type === "error").map((e) => e.detail.code));

test("a lost device brings every view back, with its scene, assets and time", async (t) => {
  const page = await open(t);
  const material = { map: "asset:paint", unlit: true };
  const objects = {
    square: { model: "asset:square", material, effects: { shimmer: {}, outline: { when: "selected" } } },
  };
  await mountView(page, { scene: { ...imported, objects }, assets: { square: model } });
  await page.evaluate(async (scene) => {
    const canvas = document.body.appendChild(document.createElement("canvas"));
    window.other = await shaderyard.mount(canvas, { scene });
    await view.addAsset("paint", await other.snapshot({ width: 8 }));
    view.select("square");
    view.seek(0.3);
  }, still);
  const before = await pixels(page);

  const picked = await page.evaluate(async () => {
    const pick = view.pick(64, 64);
    await Promise.resolve();
    devices[0].destroy();
    return (await pick).object;
  });
  assert.equal(picked, "square");
  assert.equal(difference(await pixels(page), before), 0);
  assert.deepEqual(await middle(page.locator("canvas").last()), RED);

  // Asked for before anyone has heard of the loss.
  await page.evaluate(() => {
    devices[1].destroy();
    const picture = view.snapshot();
    view.snapshot = () => picture;
  });
  assert.equal(difference(await pixels(page), before), 0);
  assert.deepEqual(await page.evaluate("[devices.length, view.time]"), [3, 0.3]);
  assert.deepEqual(await errors(page), []);
});

test("a snapshot that outruns the news of a lost device is not blank", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: still });
  const sizes = await page.evaluate(async () => {
    const sizes = [(await view.snapshot()).size];
    for (let loss = 0; loss < 3; loss++) {
      devices.at(-1).destroy();
      sizes.push((await view.snapshot()).size);
    }
    return sizes;
  });
  assert.deepEqual(sizes, Array(4).fill(sizes[0]));
});

test("a loss in mid-mount or mid-load settles with the picture drawn", async (t) => {
  const page = await open(t);
  const loseAtNextSubmit = () => {
    const { submit } = GPUQueue.prototype;
    GPUQueue.prototype.submit = () => ((GPUQueue.prototype.submit = submit), devices.at(-1).destroy());
  };
  await page.evaluate(loseAtNextSubmit);
  await mountView(page, { scene: still });
  assert.equal(await page.evaluate("devices.length"), 2);
  assert.deepEqual(await middle(page.locator("canvas")), RED);

  await page.evaluate((scene) => Promise.all([view.load({ scene }), devices.at(-1).destroy()]), imported);
  assert.deepEqual(await page.evaluate("[devices.length, view.objectNames]"), [3, ["square"]]);
  assert.deepEqual(await middle(page.locator("canvas")), RED);
});

test("a device that keeps failing, or never returns, ends the view and settles what was waiting", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: still });
  const lose = () => (
    devices.at(-1).destroy(),
    view.pick(64, 64).then(
      (hit) => hit.object,
      (error) => error.code,
    )
  );
  const outcomes = [];
  for (let loss = 0; loss < 4; loss++) outcomes.push(await page.evaluate(lose));
  assert.deepEqual([outcomes, await errors(page)], [["box", "box", "box", "device-lost"], ["device-lost"]]);

  await mountView(page, { scene: still });
  await page.evaluate(() => void (navigator.gpu.requestAdapter = async () => null));
  assert.deepEqual([await page.evaluate(lose), await errors(page)], ["device-lost", ["device-lost"]]);
});

test("running out of GPU memory is one clear error, and a smaller scene draws again", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: still });
  const outcome = await page.evaluate(async (scene) => {
    // As the browser does it: an invalid buffer at once, and the error afterward.
    const { createBuffer } = GPUDevice.prototype;
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const error = new GPUOutOfMemoryError("Out of memory");
      queueMicrotask(() => this.dispatchEvent(new GPUUncapturedErrorEvent("uncapturederror", { error })));
      return createBuffer.call(this, { ...descriptor, usage: 0 });
    };
    view.update({ objects: { ball: { model: "sphere" } } });
    await view.ready();
    const pick = await view.pick(64, 64).catch(({ code }) => code);
    const mount = await shaderyard.mount(new OffscreenCanvas(8, 8), { scene }).catch(({ message }) => message);
    await devices[0].queue.onSubmittedWorkDone();
    GPUDevice.prototype.createBuffer = createBuffer;
    view.update({ objects: { ball: null } });
    return { pick, mount };
  }, still);
  assert.equal(outcome.pick, "limit");
  assert.match(outcome.mount, /out of memory/);
  assert.deepEqual((await pixels(page)).at(64, 64), RED);
  assert.deepEqual(await errors(page), ["limit"]);
  page.errors = page.errors.filter((error) => !error.startsWith("GPU error"));
});

test("a snapshot that the GPU has no memory for is refused, and troubles no view", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: still });
  const outcome = await page.evaluate(async (scene) => {
    const heard = [];
    await shaderyard.mount(new OffscreenCanvas(8, 8), {
      scene,
      on: { error: ({ detail }) => heard.push(detail.code) },
    });
    // As the browser does it: an invalid texture, and the error for the scope that asks for its kind.
    const { createTexture, pushErrorScope, popErrorScope } = GPUDevice.prototype;
    const scopes = [];
    Object.assign(GPUDevice.prototype, {
      pushErrorScope(filter) {
        scopes.push({ filter });
        pushErrorScope.call(this, filter);
      },
      popErrorScope() {
        const { error } = scopes.pop();
        return popErrorScope.call(this).then((real) => error ?? real);
      },
      createTexture(descriptor) {
        if ((descriptor.size.width ?? descriptor.size[0]) < 1000) return createTexture.call(this, descriptor);
        const error = new GPUOutOfMemoryError("Out of memory");
        const scope = scopes.findLast(({ filter }) => filter === "out-of-memory");
        if (scope) scope.error = error;
        else queueMicrotask(() => this.dispatchEvent(new GPUUncapturedErrorEvent("uncapturederror", { error })));
        return createTexture.call(this, { ...descriptor, usage: 0 });
      },
    });
    const { code, message } = await view.snapshot({ width: 1024, height: 1024 }).catch((error) => error);
    GPUDevice.prototype.createTexture = createTexture;
    return { code, message, heard };
  }, still);
  assert.deepEqual([outcome.code, outcome.heard, await errors(page)], ["limit", [], []]);
  assert.match(outcome.message, /1024 × 1024/);
  assert.deepEqual((await pixels(page)).at(64, 64), RED);
  assert.deepEqual(await middle(page.locator("canvas")), RED);
  page.errors = page.errors.filter((error) => !error.startsWith("GPU error"));
});

test("a video's frame that is captured as the device is lost is not black", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: still });
  const pixel = await page.evaluate(async () => {
    await view.capture();
    devices.at(-1).destroy();
    const scratch = new OffscreenCanvas(128, 128).getContext("2d");
    scratch.drawImage(await view.capture(), 0, 0);
    return [...scratch.getImageData(64, 64, 1, 1).data];
  });
  assert.deepEqual(pixel, RED);
});

test("a panic gives its message, in the error and in the console", async (t) => {
  const page = await open(t);
  await mountView(page, { scene: still });
  const { code, message } = await page.evaluate(async () => {
    // wgpu panics where the browser throws.
    GPUDevice.prototype.createBuffer = () => {
      throw new RangeError("no such buffer");
    };
    view.update({ objects: { ball: { model: "sphere" } } });
    return view.ready().catch(({ code, message }) => ({ code, message }));
  });
  assert.equal(code, "internal");
  for (const text of [message, ...page.errors]) assert.match(text, /panicked at crates\/wgpu.*no such buffer/s);
  assert.equal(page.errors.splice(0).length, 1);
});

test("an adapter that lacks the newer limits' names still gives a device", async (t) => {
  const page = await open(t);
  await page.evaluate(() => {
    const isNew = (name) => /^maxStorage.*In(Vertex|Fragment)Stage$/.test(name);
    const { prototype } = GPUSupportedLimits;
    for (const name of Object.keys(prototype).filter(isNew)) delete prototype[name];
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      if (Object.keys(descriptor?.requiredLimits ?? {}).some(isNew)) throw new DOMException("", "OperationError");
      return requestDevice.call(this, descriptor);
    };
  });
  await mountView(page, { scene: still });
  assert.deepEqual((await pixels(page)).at(64, 64), RED);
});

test("of two mounts on one canvas, the first one's teardown leaves the second whole", async (t) => {
  const page = await open(t);
  const outcome = await page.evaluate(async (scene) => {
    const canvas = document.body.appendChild(document.createElement("canvas"));
    const controller = new AbortController();
    const aborted = shaderyard.mount(canvas, { scene, signal: controller.signal }).catch(({ name }) => name);
    controller.abort();
    const [first, second] = await Promise.all([1, 2].map(() => shaderyard.mount(canvas, { scene })));
    first.dispose();
    second.update({ background: "#000" });
    await second.ready();
    return [await aborted, canvas.tabIndex, canvas.children.length];
  }, still);
  assert.deepEqual(outcome, ["AbortError", 0, 1]);
  assert.deepEqual(await middle(page.locator("canvas")), RED);
});

/** Runs in the page. `census()` counts what is alive. */
function takeCensus() {
  const alive = { buffers: new Set(), textures: new Set(), workers: new Set(), observers: new Set() };
  const after = (owner, name, note) => {
    const original = owner[name];
    owner[name] = function (...args) {
      const result = original.apply(this, args);
      note(this, result, args);
      return result;
    };
  };
  after(GPUDevice.prototype, "createBuffer", (_, buffer) => alive.buffers.add(buffer));
  after(GPUBuffer.prototype, "destroy", (buffer) => alive.buffers.delete(buffer));
  after(GPUDevice.prototype, "createTexture", (_, texture) => alive.textures.add(texture));
  after(GPUTexture.prototype, "destroy", (texture) => alive.textures.delete(texture));
  after(Worker.prototype, "postMessage", (worker) => alive.workers.add(worker));
  after(Worker.prototype, "terminate", (worker) => alive.workers.delete(worker));
  for (const { prototype } of [ResizeObserver, IntersectionObserver]) {
    after(prototype, "observe", (observer) => alive.observers.add(observer));
    after(prototype, "disconnect", (observer) => alive.observers.delete(observer));
  }
  let memory;
  after(WebAssembly, "instantiateStreaming", async (_, result) => {
    memory = Object.values((await result).instance.exports).find((value) => value instanceof WebAssembly.Memory);
  });
  const sizes = () => Object.entries(alive).map(([kind, set]) => [kind, set.size]);
  window.census = () => ({ ...Object.fromEntries(sizes()), wasmBytes: memory.buffer.byteLength });
}

test("500 rounds of mount, load, resize and dispose leave nothing behind", async (t) => {
  const page = await open(t);
  await page.evaluate(takeCensus);
  const cdp = await page.context().newCDPSession(page);
  const rounds = async (count) => {
    await page.evaluate(
      async ([count, scene, model]) => {
        const round = async (index) => {
          const canvas = document.body.appendChild(document.createElement("canvas"));
          canvas.style.cssText = "width: 8px; height: 8px";
          const view = await shaderyard.mount(canvas, { scene });
          const box = { model: index === 0 ? model : "box", material: { map: "checker", unlit: true } };
          await view.load({ scene: { ...scene, objects: { box } } });
          canvas.style.width = "12px";
          await view.pick(4, 4);
          view.step();
          view.dispose();
          canvas.remove();
        };
        for (let done = 0; done < count; done += 10) {
          await Promise.all(Array.from({ length: 10 }, (_, index) => round(done + index)));
        }
        await until(() => census().workers === 0);
      },
      [count, { ...still, sun: { shadows: false } }, model],
    );
    // What a weak reference or a finalizer held goes only in a later collection.
    for (let pass = 0; pass < 3; pass++)
      await cdp.send("HeapProfiler.collectGarbage").then(() => page.evaluate("ticks(2)"));
    const { jsEventListeners, nodes } = await cdp.send("Memory.getDOMCounters");
    return { ...(await page.evaluate("census()")), jsEventListeners, nodes };
  };
  const early = await rounds(50);
  const late = await rounds(450);
  t.diagnostic(JSON.stringify(late));
  for (const kind of ["buffers", "textures", "observers"]) assert.equal(late[kind], 0, kind);
  for (const kind of ["jsEventListeners", "nodes"]) assert.ok(late[kind] <= early[kind] + 10, kind);
  assert.ok(late.wasmBytes <= early.wasmBytes + 2 ** 17, "wasm memory");
});
