// The entry `ignatius/slim`, which must be given its module.
export { MazeError } from "./host.js";
export { readMazes, solveMaze } from "./maze.js";
export { init } from "./module.js";
export { Field, Grid, LiveField, PreparedMap, RouteSearch } from "./objects.js";
