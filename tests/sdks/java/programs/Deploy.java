import com.pulumi.Context;
import com.pulumi.random.Password;
import com.pulumi.random.PasswordArgs;
import com.pulumi.random.Pet;
import com.pulumi.random.PetArgs;
import com.pulumi.resources.CustomResourceOptions;
import com.pulumi.tls.PrivateKey;
import com.pulumi.tls.PrivateKeyArgs;
import com.pulumi.tls.Provider;
import com.pulumi.tls.SelfSignedCert;
import com.pulumi.tls.SelfSignedCertArgs;
import com.pulumi.tls.TlsFunctions;
import com.pulumi.tls.inputs.GetPublicKeyArgs;
import com.pulumi.tls.inputs.SelfSignedCertSubjectArgs;

/** The program of deploy.rs, run inline on the stack in the current folder. */
final class Deploy {
  public static void main(String[] args) throws Exception {
    Inline.apply(args[0], Deploy::program);
  }

  private static void program(Context ctx) {
    ctx.export("pet", new Pet("pet", PetArgs.builder().length(3.0).separator("+").build()).id());
    var password = new Password("password", PasswordArgs.builder().length(20.0).build());
    ctx.export("password", password.result());

    var provider = new Provider("explicit");
    ctx.export("settings", provider.terraformConfig());
    var key =
        new PrivateKey(
            "key",
            PrivateKeyArgs.builder().algorithm("ECDSA").ecdsaCurve("P256").build(),
            CustomResourceOptions.builder().provider(provider).build());
    var lookup = GetPublicKeyArgs.builder().privateKeyPem(key.privateKeyPem()).build();
    ctx.export("algorithm", TlsFunctions.getPublicKey(lookup).applyValue(it -> it.algorithm()));

    var certificate =
        new SelfSignedCert(
            "certificate",
            SelfSignedCertArgs.builder()
                .keyAlgorithm("ECDSA")
                .privateKeyPem(key.privateKeyPem())
                .validityPeriodHours(12.0)
                .allowedUses("server_auth")
                .subjects(SelfSignedCertSubjectArgs.builder().commonName("example.test").build())
                .build());
    ctx.export("commonName", certificate.subjects().applyValue(it -> it.get(0).commonName()));
    ctx.export("certificate", certificate.certPem());
  }
}
