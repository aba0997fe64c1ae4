// Prints the CPU seconds and the megabytes of heap that it takes to import an SDK and construct one resource.
// Pulumi's runtime is loaded and has registered a resource before the clock starts.
// usage: node --expose-gc use.js COMPILED_SDK

const pulumi = require("@pulumi/pulumi");

async function main() {
    await pulumi.runtime.setMocks({ newResource: () => ({ id: "id", state: {} }), call: () => ({}) });
    await new pulumi.CustomResource("warm:index:Up", "up", { location: "here" }).urn.promise();
    globalThis.gc();
    const [heap, start] = [process.memoryUsage().heapUsed, process.cpuUsage()];
    const sdk = require(process.argv[2]);
    new sdk.StorageBucket("bucket", { location: "here" });
    const { user, system } = process.cpuUsage(start);
    globalThis.gc();
    console.log((user + system) / 1e6, (process.memoryUsage().heapUsed - heap) / 2 ** 20);
}

main();
