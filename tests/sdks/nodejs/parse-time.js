// The program of `calls_a_provider_function` in deploy.rs.
// usage: node parse-time.js COMPILED_SDK preview|up TIMESTAMP

const pulumi = require("@pulumi/pulumi");
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

const [folder, action, timestamp] = process.argv.slice(2);
const time = require(folder);
const parts = (parsed) => [parsed.unix, parsed.weekdayName, parsed.isoWeek];

async function program() {
    const known = new time.Static("static", { rfc3339: timestamp }).rfc3339.apply((value) => {
        console.log("known");
        return value;
    });
    return {
        plain: parts(await time.rfc3339Parse(timestamp)),
        lifted: time.rfc3339ParseOutput(known).apply((parsed) => {
            console.log("parsed");
            return parts(parsed);
        }),
        secret: time.rfc3339ParseOutput(pulumi.secret(timestamp)).apply(parts),
    };
}

LocalWorkspace.selectStack({ stackName: "test", projectName: "test", program }, { workDir: "." }).then((stack) =>
    stack[action](),
);
