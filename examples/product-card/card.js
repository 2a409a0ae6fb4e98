import "../../dist/lib/element.js";

const yard = document.querySelector("shader-yard");
const tooltip = document.querySelector("[role=tooltip]");
const parts = {
  hull: { label: "Die-cast hull" },
  turret: { label: "Turret that turns" },
  tracks: { label: "Rubber tracks" },
};

// Each new scene is compared with the last, so a swatch changes the paint and leaves the camera where it is.
function paint() {
  const color = document.querySelector("input:checked").value;
  const effects = { teamColor: { color }, outline: { when: "hoverPart", color: "#ffffff", width: 3 } };
  yard.scene = { background: "#e8ecf1", objects: { tank: { model: "tank", label: "Tank", parts, effects } } };
}

function placeTooltip() {
  const hit = yard.view?.hovered;
  const label = parts[hit?.part]?.label;
  tooltip.hidden = !label;
  if (!label) return;
  const { x, y } = yard.view.project({ object: hit.object, part: hit.part });
  tooltip.textContent = label;
  tooltip.style.left = `${x}px`;
  tooltip.style.top = `${y}px`;
}

for (const swatch of document.querySelectorAll("input")) swatch.style.background = swatch.value;
document.querySelector("fieldset").addEventListener("change", paint);
yard.addEventListener("hover", placeTooltip);
yard.addEventListener("frame", placeTooltip);
paint();
