import { drawn, failed, picked, scene } from "../scene.js";

const yard = document.querySelector("shader-yard");
yard.style.width = "320px";
yard.addEventListener("load", drawn);
yard.addEventListener("pick", picked);
yard.addEventListener("error", failed);
yard.scene = scene;
