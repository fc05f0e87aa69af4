import ignatius = require("ignatius");

console.log(new ignatius.Grid([[1, 6]]).route([0, 0], [0, 1])?.cost);
