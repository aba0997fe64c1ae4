// The program of deploy.rs, run inline on the stack in the current folder.
// usage: node deploy.js up|destroy

const { LocalWorkspace } = require("@pulumi/pulumi/automation");
const random = require("@pulumi/random");
const tls = require("@pulumi/tls");

async function program() {
    const pet = new random.Pet("pet", { length: 3, separator: "+" });
    const password = new random.Password("password", { length: 20 });
    const provider = new tls.Provider("explicit");
    const key = new tls.PrivateKey("key", { algorithm: "ECDSA", ecdsaCurve: "P256" }, { provider });
    const certificate = new tls.SelfSignedCert("certificate", {
        keyAlgorithm: "ECDSA",
        privateKeyPem: key.privateKeyPem,
        validityPeriodHours: 12,
        allowedUses: ["server_auth"],
        subjects: [{ commonName: "example.test" }],
    });
    return {
        pet: pet.id,
        password: password.result,
        commonName: certificate.subjects[0].commonName,
        certificate: certificate.certPem,
        algorithm: tls.getPublicKeyOutput({ privateKeyPem: key.privateKeyPem }).algorithm,
        settings: provider.terraformConfig(),
    };
}

LocalWorkspace.selectStack({ stackName: "test", projectName: "test", program }, { workDir: "." }).then((stack) =>
    stack[process.argv[2]](),
);
