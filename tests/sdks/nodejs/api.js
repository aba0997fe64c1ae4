// Prints one line for each public name and signature of a TypeScript SDK.
// usage: node api.js SDK

const path = require("node:path");
const ts = require("typescript");

const root = process.argv[2];
const files = require(path.join(root, "tsconfig.json")).files.map((file) => path.join(root, file));
const options = { strict: true, skipLibCheck: true, target: ts.ScriptTarget.ES2020, module: ts.ModuleKind.NodeNext };
const program = ts.createProgram(files, options);
const checker = program.getTypeChecker();

// A broken import turns types into `any`, which would hide differences.
for (const diagnostic of ts.getPreEmitDiagnostics(program)) {
    throw new Error(`${diagnostic.file?.fileName}: ${ts.flattenDiagnosticMessageText(diagnostic.messageText, "\n")}`);
}

const isInSdk = (declaration) => declaration.getSourceFile().fileName.startsWith(`${root}/`);

/** A nested type's side, which Pulumi's SDK tells by the file and ours by the namespace. */
function side(symbol) {
    const declaration = symbol.declarations[0];
    const place = `${declaration.parent.parent?.name?.text} ${declaration.getSourceFile().fileName}`;
    return (
        place
            .match(/^(input|output)s |\/types\/(input|output)\.ts$/)
            ?.slice(1)
            .join("") ?? ""
    );
}

/** Inside a promise or an Output that an input takes, `undefined` is left out: ours take that too. */
function show(type, lenient = false) {
    if (type.aliasSymbol?.name === "Output") {
        return `Output<${show(type.aliasTypeArguments[0])}>`;
    }
    if (type.isUnion()) {
        const members = type.types.filter((member) => !(lenient && member.flags & ts.TypeFlags.Undefined));
        return [...new Set(members.map((member) => show(member)))].sort().join(" | ");
    }
    const index = type.symbol?.name === "__type" && type.getStringIndexType();
    if (index) {
        return `Map<${show(index)}>`;
    }
    if (type.symbol?.declarations?.some(isInSdk)) {
        return `${side(type.symbol)}:${type.symbol.name.replace(/\$$/, "")}`;
    }
    if (type.objectFlags & ts.ObjectFlags.Reference && type.typeArguments?.length) {
        return `${type.symbol.name}<${show(type.typeArguments[0], type.symbol.name !== "Array")}>`;
    }
    return checker.typeToString(type);
}

function showSignature(signature) {
    const parameter = (symbol) => {
        const optional = checker.isOptionalParameter(symbol.valueDeclaration) ? "?" : "";
        return `${symbol.name}${optional}: ${show(checker.getTypeOfSymbol(symbol))}`;
    };
    const predicate = checker.getTypePredicateOfSignature(signature);
    return `(${signature.parameters.map(parameter).join(", ")}) ${show(predicate?.type ?? signature.getReturnType())}`;
}

function printValue(name, type) {
    const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    for (const text of signatures.length ? signatures.map(showSignature) : [`: ${show(type)}`]) {
        console.log(name + text);
    }
}

function printMembers(name, type) {
    for (const member of type.getProperties()) {
        if (member.declarations?.some(isInSdk) && !member.name.startsWith("__")) {
            const readonly = ts.getCombinedModifierFlags(member.declarations[0]) & ts.ModifierFlags.Readonly;
            const marks = `${member.flags & ts.SymbolFlags.Optional ? "?" : ""}${readonly ? " readonly" : ""}`;
            printValue(`${name}.${member.name}${marks}`, checker.getTypeOfSymbol(member));
        }
    }
}

function printExport(name, exported) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    if (symbol.flags & ts.SymbolFlags.Type) {
        const type = checker.getDeclaredTypeOfSymbol(symbol);
        console.log(
            `type ${name} extends ${type.symbol?.flags & ts.SymbolFlags.Class ? show(type.getBaseTypes()[0]) : "{}"}`,
        );
        printMembers(`type ${name}`, type);
    }
    const value = symbol.flags & ts.SymbolFlags.Value ? checker.getTypeOfSymbol(symbol) : undefined;
    const isModule = (candidate) =>
        candidate?.flags & ts.SymbolFlags.Module && !(candidate.flags & ts.SymbolFlags.Class);
    if (value && !isModule(value.symbol)) {
        printValue(name, value);
        // A class has static members, and an enum is an object literal.
        if (value.getConstructSignatures().length || value.symbol?.name === "__object") {
            printMembers(name, value);
        }
    }
    const namespace = [value?.symbol, symbol].find((candidate) => candidate?.flags & ts.SymbolFlags.Module);
    for (const inner of namespace ? checker.getExportsOfModule(namespace) : []) {
        if (!(inner.flags & ts.SymbolFlags.ClassMember) && inner.name !== "prototype") {
            printExport(`${name}.${inner.name}`, inner);
        }
    }
}

for (const file of files.filter((file) => path.basename(file) !== "utilities.ts")) {
    const importPath = path.relative(root, file).replace(/(\/index)?\.ts$/, "");
    const module = checker.getSymbolAtLocation(program.getSourceFile(file));
    for (const exported of checker.getExportsOfModule(module)) {
        printExport(`${importPath} ${exported.name}`, exported);
    }
}
