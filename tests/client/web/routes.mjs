// Reads `[{view, legend, goals}]`, and writes the page's route to each goal.
import { readFileSync } from "node:fs";
import { Ground } from "../../../client/tickhold_client/web/play/ground.js";

const routes = JSON.parse(readFileSync(0, "utf8")).map(({ goals, ...run }) => {
  const ground = new Ground(run);
  return goals.map((goal) => ground.route([goal])?.map(({ direction, to }) => [direction, to]));
});
console.log(JSON.stringify(routes));
