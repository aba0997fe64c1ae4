"""The program of deploy.rs, run inline on the stack in the current folder.

usage: deploy.py up|destroy
"""

import sys

import pulumi
import pulumi_random as random
import pulumi_tls as tls
from pulumi import automation


def program():
    pet = random.Pet("pet", length=3, separator="+")
    password = random.Password("password", random.PasswordArgs(length=20))
    provider = tls.Provider("explicit")
    key = tls.PrivateKey("key", algorithm="ECDSA", ecdsa_curve="P256", opts=pulumi.ResourceOptions(provider=provider))
    certificate = tls.SelfSignedCert(
        "certificate",
        key_algorithm="ECDSA",
        private_key_pem=key.private_key_pem,
        validity_period_hours=12,
        allowed_uses=["server_auth"],
        subjects=[{"common_name": "example.test"}],
    )
    pulumi.export("pet", pet.id)
    pulumi.export("password", password.result)
    pulumi.export("commonName", certificate.subjects[0].common_name)
    pulumi.export("certificate", certificate.cert_pem)
    pulumi.export("algorithm", tls.get_public_key_output(private_key_pem=key.private_key_pem).algorithm)
    pulumi.export("settings", provider.terraform_config().result)


stack = automation.select_stack("test", "test", program, opts=automation.LocalWorkspaceOptions(work_dir="."))
getattr(stack, sys.argv[1])()
