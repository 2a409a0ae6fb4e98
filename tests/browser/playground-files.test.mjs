// A scene owns its files: none is mixed up with another scene's, lost, or sent along unasked.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { unzipSync } from "fflate";
import { root, useBrowser } from "./harness.mjs";
import { square } from "./models.mjs";
import {
  button,
  chooseFiles,
  copyLink,
  currentScene,
  drop,
  exportAs,
  field,
  linkTo,
  middleOf,
  nameScene,
  notice,
  opened,
  openSaved,
  openPlayground,
  openTab,
  PLAIN,
  pngFile,
  reload,
  saved,
  sceneIn,
  temporaryFolder,
  titled,
} from "./playground.mjs";

const browser = useBrowser();
const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
];
const EMPTY = { ...PLAIN, objects: {} };
const open = (t, scene = PLAIN, options) => openPlayground(browser, t, { link: linkTo(scene), ...options });
/** Too large for a link. */
const skin = (color) => pngFile("skin.png", color.slice(0, 3), 160);
const json = (name, value) => ({ name, buffer: JSON.stringify(value) });
const undo = (page) => button(page.getByRole("banner"), "Undo").click();

async function withSkin(t, color, options) {
  const page = await open(t, PLAIN, options);
  await drop(page, [skin(color)]);
  await notice(page, "colour map");
  await saved(page);
  return page;
}

/** A model that shows `color`, with its side files. */
function shipFiles(color, folder = "") {
  const gltf = square().picture({ uri: "maps/paint.png" });
  return [
    { name: `${folder}ship.gltf`, buffer: gltf.text("ship.bin") },
    { name: `${folder}ship.bin`, buffer: gltf.bytes },
    pngFile(`${folder}maps/paint.png`, color.slice(0, 3)),
  ];
}

test("another scene's file of the same name is offered, never taken; your own link finds your own file", async (t) => {
  const theirs = await withSkin(t, GREEN);
  const [theirLink, theirJson] = [await copyLink(theirs), await exportAs(theirs, "json")];
  await theirs.close();
  const page = await withSkin(t, RED);
  await nameScene(page, "Mine");
  const ownLink = await copyLink(page);

  await page.evaluate((link) => (location.href = link), theirLink);
  await button(page, "Supply skin.png").waitFor();
  assert.deepEqual(await middleOf(page), WHITE);
  await openSaved(page, "Mine");
  await drop(page, [{ ...theirJson, name: "theirs.json" }]);
  await titled(page, "theirs");
  await saved(page);
  await reload(page);
  assert.deepEqual(await middleOf(page), WHITE);
  await button(page, "Use skin.png from “Mine”").click();
  await notice(page, "Supplied skin.png");
  assert.deepEqual(await middleOf(page), RED);

  const tab = await openTab(page, ownLink);
  assert.deepEqual(await middleOf(tab), RED);
  assert.equal(await tab.locator(".missing").count(), 0);
});

test("a load that fails or is cancelled leaves the open scene's file as it was", async (t) => {
  const archive = await exportAs(await withSkin(t, GREEN), "zip");
  const files = Object.entries(unzipSync(archive.buffer)).filter(([name]) => !name.startsWith("lib/"));
  const naming = (url) =>
    files.map(([name, buffer]) =>
      name === "scene.json"
        ? { name, buffer: `${Buffer.from(buffer)}`.replace('"box"', `"${url}"`) }
        : { name, buffer },
    );
  const page = await withSkin(t, RED, { routes: { "/stalls.glb": () => {} } });
  await drop(page, naming("/nowhere.glb"));
  await notice(page, "404");
  await Promise.all([page.waitForRequest("**/stalls.glb"), drop(page, naming("/stalls.glb"))]);
  await button(page, "Cancel").click();
  await opened(page);
  assert.deepEqual(await middleOf(page), RED);
  await nameScene(page, "Edited");
  await reload(page);
  assert.deepEqual(await middleOf(page), RED);
});

test("a file that is saved over on disk is kept, and adding it again offers to replace it, with undo", async (t) => {
  const path = join(temporaryFolder(t), "skin.png");
  const page = await open(t);
  const add = async () => {
    await button(page, "Add object").click();
    await chooseFiles(page, "Your own model…", [path]);
  };
  writeFileSync(path, pngFile("", [255, 0, 0]).buffer);
  await add();
  await notice(page, "colour map");
  writeFileSync(path, pngFile("", [0, 255, 0], 5).buffer);
  const inLink = (await currentScene(page)).objects.crate.material.map.split(",")[1];
  assert.deepEqual(Buffer.from(inLink, "base64"), pngFile("", [255, 0, 0]).buffer);
  assert.ok(unzipSync((await exportAs(page, "zip")).buffer)["assets/0-skin.png"]);
  await page.keyboard.press("Control+s");
  await button(page, "Save as copy").click();
  await button(page, "Delete Shared scene 2").waitFor();
  await page.keyboard.press("Escape");

  await add();
  await button(page, "Replace").click();
  await notice(page, "Replaced skin.png");
  assert.deepEqual(await middleOf(page), GREEN);
  await undo(page);
  assert.deepEqual(await middleOf(page), RED);
  await button(page, "Redo").click();
  await saved(page);
  await reload(page);
  assert.deepEqual(await middleOf(page), GREEN);

  await add();
  await button(page, "Keep both").click();
  await notice(page, "colour map");
  await page.getByRole("tab", { name: "Your files" }).click();
  assert.deepEqual(await page.locator(".files-editor b").allTextContents(), ["skin.png", "skin.png 2"]);
});

test("of a folder, only what the model uses is kept and shared", async (t) => {
  const page = await open(t, EMPTY);
  const extras = [json("ship/meta.json", { secret: 1 }), { name: "ship/notes.txt", buffer: "secret" }];
  await drop(page, [...shipFiles(GREEN, "ship/"), ...extras, pngFile("ship/draft.png", [0, 0, 0])]);
  await page.getByRole("option", { name: "ship", exact: true }).waitFor();
  const used = ["ship/maps/paint.png", "ship/ship.bin", "ship/ship.gltf"];
  const inLink = Buffer.from((await currentScene(page)).objects.ship.model.split(",")[1], "base64");
  assert.deepEqual(Object.keys(unzipSync(inLink)).sort(), used);
  const inZip = Object.keys(unzipSync((await exportAs(page, "zip")).buffer));
  assert.equal(inZip.filter((path) => path.startsWith("assets/")).length, used.length);
});

test("a scene's .json opens with the files beside it, and so do exports, unzipped or old", async (t) => {
  const page = await open(t);
  const ship = { model: "asset:ship.gltf" };
  await drop(page, [json("fleet.json", { ...PLAIN, objects: { ship } }), ...shipFiles(GREEN), skin(RED)]);
  await titled(page, "fleet");
  await notice(page, "Left out skin.png");
  assert.deepEqual(await middleOf(page), GREEN);
  const unzipped = Object.entries(unzipSync((await exportAs(page, "zip")).buffer));

  const relative = { ...PLAIN, objects: { ship: { model: "models/ship.gltf" } } };
  await drop(page, [json("site/relative.json", relative), ...shipFiles(BLUE, "site/models/")]);
  await titled(page, "relative");
  assert.deepEqual(await middleOf(page), BLUE);

  await drop(
    page,
    unzipped.filter(([name]) => !name.endsWith(".wasm")).map(([name, buffer]) => ({ name: `export/${name}`, buffer })),
  );
  await titled(page, "fleet");
  assert.deepEqual(await middleOf(page), GREEN);

  await drop(page, [{ name: "page.zip", buffer: readFileSync(join(root, "tests/fixtures/exports/page-0.1.0.zip")) }]);
  await titled(page, "Released");
  assert.deepEqual([await middleOf(page), await page.locator(".missing").count()], [BLUE, 0]);
});

test("a wrong file can be taken back or replaced, and images that nothing uses yet survive a reload", async (t) => {
  const crate = { model: "box", material: { unlit: true, map: "asset:skin.png" } };
  const page = await open(t, { ...PLAIN, objects: { crate } });
  await chooseFiles(page, "Supply skin.png", [skin(RED)]);
  await button(page.getByRole("log"), "Undo").click();
  await button(page, "Supply skin.png").waitFor();
  assert.deepEqual(await middleOf(page), WHITE);
  await chooseFiles(page, "Supply skin.png", [skin(RED)]);
  await page.getByRole("tab", { name: "Your files" }).click();
  await chooseFiles(page, "Replace skin.png", [skin(GREEN)]);
  await notice(page, "Replaced skin.png");

  await drop(page, [pngFile("spare.png", [0, 0, 255]), pngFile("unwanted.png", [0, 0, 0])]);
  await button(page, "Remove unwanted.png").click();
  await notice(page, "Removed");
  await saved(page);
  await reload(page);
  assert.deepEqual(await middleOf(page), GREEN);
  await button(page, "Material").click();
  assert.equal(await field(page, "Map").locator("option", { hasText: "unwanted" }).count(), 0);
  await field(page, "Map").selectOption("spare.png");
  assert.deepEqual(await middleOf(page), BLUE);
});

test("a model lands in the scene that it was dropped on, though another is chosen meanwhile", async (t) => {
  const page = await open(t, EMPTY);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await drop(page, shipFiles(GREEN));
  await page.getByText("Reading ship.gltf").waitFor();
  await page.evaluate((link) => (location.hash = link), linkTo(PLAIN));
  await notice(page, "opens once ship.gltf is read");
  release();
  await page.getByRole("option", { name: "crate", exact: true }).waitFor();
  assert.deepEqual(sceneIn(await copyLink(page)), PLAIN);
  await page.goBack();
  await page.getByRole("option", { name: "ship", exact: true }).waitFor();
  assert.deepEqual([await middleOf(page), await page.locator(".notice.error").count()], [GREEN, 0]);
});

test("a dropped model asks before it fetches from elsewhere, and then keeps what it fetched", async (t) => {
  const server = await browser.server();
  server.routes["/far.png"] = (_, response) =>
    response.setHeader("Access-Control-Allow-Origin", "*").end(pngFile("", [0, 0, 255]).buffer);
  const fetches = () => server.requests.filter((path) => path === "/far.png").length;
  // The same test server under its other name is another origin.
  const uri = `${server.url.replace("127.0.0.1", "localhost")}/far.png`;
  const model = { name: "remote.gltf", buffer: square().picture({ uri }).text() };
  const page = await open(t, EMPTY);
  await drop(page, [model]);
  await button(page, "Open without these").click();
  await notice(page, "not allowed");
  assert.equal(fetches(), 0);
  await drop(page, [model]);
  await button(page, "Replace").click();
  await button(page, "Allow and open").click();
  await notice(page, "Replaced remote.gltf");
  await saved(page);
  await reload(page);
  assert.deepEqual([await middleOf(page), fetches()], [BLUE, 1]);
});

test("a model shows without a map that it lacks, and takes it later, chosen or dropped", async (t) => {
  const page = await open(t, EMPTY);
  const [model, buffer, map] = shipFiles(GREEN, "ship/");
  await drop(page, [model, buffer]);
  await notice(page, "without a map");
  assert.deepEqual(await middleOf(page), WHITE);
  await chooseFiles(page, "Supply paint.png", [pngFile("any name.png", [0, 0, 255])]);
  await notice(page, "Supplied paint.png");
  assert.deepEqual([await middleOf(page), await page.locator(".notice.warning, .side-files").count()], [BLUE, 0]);

  await undo(page);
  await button(page, "Supply paint.png").waitFor();
  await saved(page);
  await reload(page);
  await button(page, "Supply paint.png").waitFor();
  await drop(page, [{ ...map, name: "Paint.PNG" }]);
  await notice(page, "Supplied paint.png");
  await saved(page);
  await reload(page);
  assert.deepEqual(await middleOf(page), GREEN);
  assert.equal((await currentScene(page)).objects.ship.material, undefined);
});

test("a lone OBJ takes its library and that library's maps", async (t) => {
  const page = await open(t, EMPTY);
  await drop(page, [{ name: "a.obj", buffer: "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3" }]);
  await button(page, "Supply a.mtl").waitFor();
  await drop(page, [skin(RED), { name: "a.mtl", buffer: "newmtl m\nmap_Kd C:\\maps\\skin.png" }]);
  await notice(page, "Supplied skin.png to a.obj");
  assert.equal(await page.locator(".notice.warning, .side-files").count(), 0);
});

test("a model keeps its size where that is plausible, and stands on the ground", async (t) => {
  const page = await open(t, EMPTY);
  const sizes = { knight: 2.5, axe: 0.5, castle: 900 };
  for (const [name, size] of Object.entries(sizes)) {
    await drop(page, [{ name: `${name}.obj`, buffer: `v 0 -1 0\nv ${size} -1 0\nv 0 ${size - 1} 0\nf 1 2 3` }]);
    await page.getByRole("option", { name, exact: true }).waitFor();
  }
  const { knight, axe, castle } = (await currentScene(page)).objects;
  assert.deepEqual([knight.fit, axe.fit, castle.fit], [undefined, undefined, 2]);
  assert.deepEqual([knight.position, axe.position[1]], [[-1.25, 1, 0], 1]);
});

test("parts are a tree of meshes, bones and materials, by pointer and by keyboard", async (t) => {
  const gltf = square();
  gltf.primitive.material = 0;
  Object.assign(gltf.json, {
    nodes: [
      { name: "Rig", children: [1] },
      { name: "Hand", children: [2] },
      { name: "Axe", mesh: 0 },
    ],
    skins: [{ joints: [1] }],
    materials: [{ name: "Steel" }],
  });
  const page = await open(t, EMPTY);
  await drop(page, [{ name: "kit.glb", buffer: gltf.glb() }]);
  await button(page, "Part: Whole object").click();
  const items = page.getByRole("treeitem");
  const rows = () =>
    items.evaluateAll((rows) => rows.map((row) => `${row.ariaLevel} ${row.innerText.replace("\n", " ")}`));
  assert.deepEqual(await rows(), ["1 Whole object", "1 Rig group", "2 Hand bone", "3 Axe mesh", "1 Steel material"]);
  await items.getByText("Axe").click();
  await button(page, "Part: Axe").waitFor();
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowDown"]) await page.keyboard.press(key, { delay: 50 });
  await button(page, "Part: Steel").waitFor();
  assert.equal(await items.count(), 4);
  await button(page, "Add effect").click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Outline/ })
    .click();
  assert.deepEqual(Object.keys((await currentScene(page)).objects.kit.parts), ["Steel"]);
  assert.equal((await rows()).at(-1), "1 Steel material, edited");
});
