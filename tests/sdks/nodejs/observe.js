// Runs the cases of behaviour.rs under Pulumi's mocks, and writes their records.
// usage: node observe.js COMPILED_SDK PACKAGE CASES RECORDS

const fs = require("node:fs");
const pulumi = require("@pulumi/pulumi");
const log = require("@pulumi/pulumi/log");
const rpc = require("@pulumi/pulumi/runtime/rpc");
const settings = require("@pulumi/pulumi/runtime/settings");

const [folder, packageName, casesPath, recordsPath] = process.argv.slice(2);
const sdk = require(folder);
let current;
let record;

function mapValues(value, change) {
    if (Array.isArray(value)) {
        return value.map(change);
    }
    if (value === null || typeof value !== "object") {
        return value;
    }
    const entries = Object.entries(value).filter(([, inner]) => inner !== null && inner !== undefined);
    return Object.fromEntries(entries.map(([key, inner]) => [key, change(inner)]));
}

const given = (value) => (value?.$output === undefined ? mapValues(value, given) : pulumi.output(value.$output));
const sent = (value) => (rpc.isRpcSecret(value) ? { $secret: sent(value.value) } : mapValues(value, sent));
const sorted = (names) => [...new Set(names)].sort();

function spy(monitor, method, read) {
    const original = monitor[method].bind(monitor);
    monitor[method] = (request, callback) => {
        const [token, inputs, more] = read(request);
        if (token === current?.token) {
            Object.assign(
                record,
                { token, inputs: sent(inputs.toJavaScript()), aliases: [], secretOutputs: [] },
                more,
                {
                    version: request.getVersion(),
                    pluginDownloadURL: request.getPlugindownloadurl(),
                },
            );
        }
        return original(request, callback);
    };
}

function watch(monitor) {
    const aliasType = (alias) => alias.getSpec()?.getType() ?? alias.getUrn().split("::")[2];
    const secretOutputs = (request) => sorted(request.getAdditionalsecretoutputsList());
    spy(monitor, "registerResource", (request) => {
        const urns = request.getAliasurnsList().map((urn) => urn.split("::")[2]);
        const aliases = sorted([...request.getAliasesList().map(aliasType), ...urns]);
        return [request.getType(), request.getObject(), { aliases, secretOutputs: secretOutputs(request) }];
    });
    spy(monitor, "readResource", (request) => [
        request.getType(),
        request.getProperties(),
        { id: request.getId(), secretOutputs: secretOutputs(request) },
    ]);
    spy(monitor, "invoke", (request) => [request.getTok(), request.getArgs()]);
}

/** The module that has a token's class or function, and the name there. */
function locate(token) {
    if (token.startsWith("pulumi:providers:")) {
        return [sdk, "Provider"];
    }
    const [, middle, name] = token.split(":");
    const levels = middle.toLowerCase().split("/").slice(0, -1);
    return [levels.reduce((module, level) => (level === "index" ? module : module[level]), sdk), name];
}

async function outputsOf(holder) {
    const outputs = {};
    for (const name of Object.keys(current.returns ?? {})) {
        outputs[name] = sent(await pulumi.output(holder[name]).promise());
    }
    return outputs;
}

async function settle(resource) {
    await resource.urn.promise();
    record.outputs = await outputsOf(resource);
}

async function invoke(suffix, inputs, options) {
    const [module, usual] = locate(current.token);
    const name = usual in module ? usual : `${usual}_`;
    const isTaken = (candidate) => `${candidate}_` in module && suffix;
    const fn = module[name + suffix + (isTaken(name + suffix) ? "_" : "")];
    const args = current.order?.map((parameter) => inputs[parameter]) ?? (fn.length === 1 ? [] : [inputs]);
    const pending = fn(...args, options);
    const result = await (suffix ? pending.promise() : pending);
    record.outputs = await outputsOf(current.unwraps ? { result } : result);
}

function rehydrate(monitor) {
    const { name, token } = current;
    const urn = `urn:pulumi:stack::project::${token}::${name}`;
    monitor.resources.set(urn, { urn, id: "id", state: {} });
    const resource = token.startsWith("pulumi:providers:")
        ? rpc.getResourcePackage(packageName, "").constructProvider(name, token, urn)
        : rpc.getResourceModule(packageName, token.split(":")[1], "").construct(name, token, urn);
    const [module, className] = locate(token);
    if (resource instanceof module[className] && module[className].isInstance(resource)) {
        record.token = resource.__pulumiType;
    }
    return resource.urn.promise();
}

function act(monitor) {
    const { aliases, secretOutputs, ...plain } = current.options ?? {};
    const options = { ...plain, aliases: aliases?.map((type) => ({ type })), additionalSecretOutputs: secretOutputs };
    const inputs = given(current.inputs);
    const resourceClass = () => locate(current.token).reduce((module, name) => module[name]);
    const actions = {
        create: () => settle(new (resourceClass())(current.name, inputs, options)),
        get: () => settle(resourceClass().get(current.name, "known-id", inputs, options)),
        invoke: () => invoke("", inputs, plain),
        invokeOutput: () => invoke("Output", inputs, plain),
        config: () => Object.assign(record, { value: sdk.config[current.token] }),
        rehydrate: () => rehydrate(monitor),
    };
    return actions[current.do]();
}

async function main() {
    const answer = () => current.returns ?? {};
    await pulumi.runtime.setMocks({ newResource: () => ({ id: "id", state: answer() }), call: answer });
    const monitor = settings.getMonitor();
    watch(monitor);
    log.warn = (message) => {
        record.warnings += message;
    };
    const records = [];
    for (current of JSON.parse(fs.readFileSync(casesPath))) {
        record = { warnings: "" };
        const config = Object.entries(current.config ?? {}).map(([name, value]) => [`${packageName}:${name}`, value]);
        pulumi.runtime.setAllConfig(Object.fromEntries(config));
        Object.assign(process.env, current.env);
        try {
            await act(monitor);
        } catch (error) {
            record = { error: error.message };
        }
        for (const variable of Object.keys(current.env ?? {})) {
            delete process.env[variable];
        }
        records.push(record);
    }
    fs.writeFileSync(recordsPath, JSON.stringify(records));
}

main();
