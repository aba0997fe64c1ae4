// Runs the compiled program at the given path against the engine that the environment names.

const { runInPulumiStack } = require("@pulumi/pulumi/runtime");

runInPulumiStack(async () => require(process.argv[2]));
