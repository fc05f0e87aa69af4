import { Grid, init } from "ignatius/slim";
import address from "ignatius/ignatius.wasm?url";

await init(fetch(address));
console.log(new Grid([[1, 6]]).route([0, 0], [0, 1]).cost);
