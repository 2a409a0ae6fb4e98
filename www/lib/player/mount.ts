// All of the package that a player imports. `index.ts` would bring its other exports along.
export { mount } from "../view.ts";
