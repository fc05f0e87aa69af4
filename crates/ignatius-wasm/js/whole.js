// The main entry. The module is inside it, so no bundler needs a plugin and no page a request.
import bytes from "../target/bindgen/embedded.js";
import { setBuiltIn } from "./module.js";

setBuiltIn(bytes);

export * from "./slim.js";
