// Prints the CPU seconds and the megabytes of heap that it takes to import an SDK and construct one resource.
// Pulumi's runtime is loaded and has registered a resource before the clock starts.
// With no SDK, it constructs a bare resource with as many properties, which shows what the runtime alone takes.
// With `--no-registry`, the runtime forgets the resource modules that the SDK registers.
// usage: node --expose-gc use.js [COMPILED_SDK [--no-registry]]

const pulumi = require("@pulumi/pulumi");

const BUCKET_PROPERTIES = 34;

async function main() {
    await pulumi.runtime.setMocks({ newResource: () => ({ id: "id", state: {} }), call: () => ({}) });
    await new pulumi.CustomResource("warm:index:Up", "up", { location: "here" }).urn.promise();
    const unset = Object.fromEntries(Array.from({ length: BUCKET_PROPERTIES - 1 }, (_, at) => [`p${at}`, undefined]));
    if (process.argv[3] === "--no-registry") {
        Object.defineProperty(pulumi.runtime, "registerResourceModule", { value: () => {} });
    }
    globalThis.gc();
    const [heap, start] = [process.memoryUsage().heapUsed, process.cpuUsage()];
    if (process.argv[2]) {
        new (require(process.argv[2]).StorageBucket)("bucket", { location: "here" });
    } else {
        new pulumi.CustomResource("bare:index:Bucket", "bucket", { ...unset, location: "here" });
    }
    const { user, system } = process.cpuUsage(start);
    globalThis.gc();
    console.log((user + system) / 1e6, (process.memoryUsage().heapUsed - heap) / 2 ** 20);
}

main();
