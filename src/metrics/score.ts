export { score } from "../library/score.js";
