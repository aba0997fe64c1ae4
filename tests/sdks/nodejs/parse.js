// Prints the doc comments and identifiers of a TypeScript SDK, as JSON.
// usage: node parse.js SDK

const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const root = process.argv[2];
const docs = [];
const identifiers = new Set();

function visit(node) {
    if (ts.isIdentifier(node)) {
        identifiers.add(node.text);
    }
    for (const doc of node.jsDoc ?? []) {
        // Text that became a tag is not in the comment, and so cannot be read back.
        const text = ts.getTextOfJSDocComment(doc.comment) ?? "";
        docs.push(text.replaceAll("*\\/", "*/").replace(/(?<=^|[\s*/{])\\(?=@)/g, ""));
    }
    ts.forEachChild(node, visit);
}

for (const file of require(path.join(root, "tsconfig.json")).files) {
    visit(ts.createSourceFile(file, fs.readFileSync(path.join(root, file), "utf8"), ts.ScriptTarget.Latest, true));
}
console.log(JSON.stringify({ docs, identifiers: [...identifiers] }));
