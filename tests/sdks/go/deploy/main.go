// Deploy runs the programs that deploy.rs describes. A timestamp after the action chooses the second.
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"example.com/pulumi-random/sdk/go/random"
	"example.com/pulumi-tls/sdk/go/tls"
)

func program(ctx *pulumi.Context) error {
	pet, petErr := random.NewPet(ctx, "pet", &random.PetArgs{Length: pulumi.Float64(3), Separator: pulumi.String("+")})
	password, passwordErr := random.NewPassword(ctx, "password", &random.PasswordArgs{Length: pulumi.Float64(20)})
	provider, providerErr := tls.NewProvider(ctx, "explicit", nil)
	if err := errors.Join(petErr, passwordErr, providerErr); err != nil {
		return err
	}
	key, err := tls.NewPrivateKey(ctx, "key", &tls.PrivateKeyArgs{
		Algorithm:  pulumi.String("ECDSA"),
		EcdsaCurve: pulumi.String("P256"),
	}, pulumi.Provider(provider))
	if err != nil {
		return err
	}
	certificate, err := tls.NewSelfSignedCert(ctx, "certificate", &tls.SelfSignedCertArgs{
		AllowedUses:         pulumi.StringArray{pulumi.String("server_auth")},
		KeyAlgorithm:        key.Algorithm,
		PrivateKeyPem:       key.PrivateKeyPem,
		Subjects:            tls.SelfSignedCertSubjectArray{tls.SelfSignedCertSubjectArgs{CommonName: pulumi.String("example.test")}},
		ValidityPeriodHours: pulumi.Float64(24),
	})
	if err != nil {
		return err
	}
	settings, err := provider.TerraformConfig(ctx)
	if err != nil {
		return err
	}
	ctx.Export("settings", settings)
	ctx.Export("pet", pet.ID())
	ctx.Export("password", password.Result)
	ctx.Export("certificate", certificate.CertPem)
	ctx.Export("commonName", certificate.Subjects.Index(pulumi.Int(0)).CommonName())
	ctx.Export("algorithm", tls.GetPublicKeyOutput(ctx, tls.GetPublicKeyOutputArgs{PrivateKeyPem: key.PrivateKeyPem}).Algorithm())

	// The result holds the private key, which the plugin marks as a secret. The plain form must cope with that.
	ctx.Export("plainAlgorithm", key.PrivateKeyPem.ApplyT(func(pem string) (string, error) {
		public, err := tls.GetPublicKey(ctx, &tls.GetPublicKeyArgs{PrivateKeyPem: pem})
		if err != nil {
			return "", err
		}
		if public.PrivateKeyPem != pem {
			return "", errors.New("the plain form lost the secret result")
		}
		return public.Algorithm, nil
	}))
	return nil
}

func main() {
	ctx := context.Background()
	chosen := program
	if len(os.Args) > 2 {
		chosen = parseTime
	}
	stack, err := auto.UpsertStackInlineSource(ctx, "test", "test", chosen, auto.WorkDir("."))
	if err != nil {
		log.Fatal(err)
	}
	switch os.Args[1] {
	case "preview":
		_, err = stack.Preview(ctx)
	case "up":
		_, err = stack.Up(ctx)
	default:
		_, err = stack.Destroy(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
}
