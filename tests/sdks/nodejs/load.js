// Loads every export of compiled SDKs, by `require` and by `import`, and fails if one has no value.
// usage: node load.js FOLDER...

const assert = require("node:assert");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

function check(name, module) {
    for (const [key, value] of Object.entries(module)) {
        assert.ok(value || value === "", `${name}.${key} has no value`);
        if (typeof value === "object" && key !== "config") {
            check(`${name}.${key}`, value);
        }
    }
}

async function main() {
    for (const index of process.argv.slice(2).map((folder) => path.join(folder, "index.js"))) {
        const required = require(index);
        assert.ok(Object.keys(required).includes("Provider"));
        check(index, required);
        const imported = await import(pathToFileURL(index));
        for (const name of Object.keys(required)) {
            assert.ok(imported[name] === required[name], `an ES module cannot import ${name} from ${index}`);
        }
    }
}

main();
