<script setup>
import "shaderyard/element";
import { ref } from "vue";
import { drawn, failed, picked, scene as plainScene } from "../scene.js";

const scene = ref(plainScene);
</script>

<template>
  <shader-yard id="view" style="width: 320px" :scene="scene" paused @load="drawn" @pick="picked" @error="failed" />
</template>
