# The estate that the tests migrate. They add `required_providers` here and in the module.

variable "token" {
  sensitive = true
  default   = "hush-token-value\n"
}

provider "depot" {
  alias = "annex"
}

resource "random_pet" "site" {
  length = 3
}

resource "random_integer" "port" {
  min = 2000
  max = 3000
}

resource "random_password" "admin" {
  length  = 24
  special = false
}

resource "tls_private_key" "root" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}

resource "tls_self_signed_cert" "root" {
  private_key_pem       = tls_private_key.root.private_key_pem
  validity_period_hours = 1000
  allowed_uses          = ["cert_signing", "digital_signature"]
  subject {
    common_name = "${random_pet.site.id}.example.test"
  }
}

resource "time_static" "founded" {
  triggers = { site = random_pet.site.id }
}

resource "local_file" "motd" {
  filename        = "../objects/motd.txt"
  content         = "Welcome to ${random_pet.site.id}.\nFounded ${time_static.founded.rfc3339}.\n"
  file_permission = "0600"
}

resource "depot_crate" "pair" {
  count  = 2
  name   = "pair-${count.index}"
  sealed = count.index == 0
  size   = random_integer.port.result
  label  = "before the edit"
  lid {
    colour = "green"
  }
  strap {
    material = "rope"
    pin      = "1.50"
  }
}

resource "depot_crate" "annex" {
  provider    = depot.annex
  name_prefix = "annex-"
  tags        = { token = var.token, open = "yes" }
  depends_on  = [depot_crate.pair]
}

resource "depot_scale" "hall" {}

data "depot_key" "front" {
  door = "front"
}

resource "orch_iaas_resource" "machine" {
  name = "machine"
  type = "small"
  url  = "https://example.test/${depot_crate.annex.id}"
}

resource "hpe_morpheus_instance" "web" {
  name               = "web"
  network_interfaces = [{ network_id = 7 }, { network_id = 8, ip_address = "192.0.2.80" }]
  volumes            = { root = { size_gb = 10, encryption_key = "{\"hush\": \"json-key\"}" } }
  config             = { ratio = 0.30000000000000004, list = [1, "two", true] }
}

resource "curio_flags" "flags" {
  key         = "flags"
  name        = "flagged"
  tier        = "gold"
  password    = random_password.admin.result
  credentials = { "hush-user" = ["hush-one", "hush-two"] }
  trigger     = toset(["a", "b"])
}

resource "curio_label" "unnamed" {
  key = "unnamed"
}

resource "curio_blocks" "blocks" {
  key = "blocks"
  members {
    label = "one"
    pieces {
      words = ["x", "y"]
    }
  }
  members {
    label  = "two"
    labels = {}
  }
  slots "left" {
    label = "left"
    tier  = 4
  }
}

# Text that is code in some language.
resource "curio_values" "odd" {
  for_each = {
    "a\"b'c`d\\e $${x} %%{y} */ # \n::é" = "odd-1"
    "a b"                                = "odd-2"
    "a/b"                                = "odd-3"
  }
  key     = each.value
  text    = each.key
  labels  = { (each.key) = "{0} %s $$", "fn::join" = "" }
  amount  = 4611686018427387905
  enabled = false
  strings = []
}

module "shelf" {
  source   = "./shelf"
  for_each = toset(["north", "south"])
  side     = each.key
}

output "site_name" {
  value = random_pet.site.id
}

output "admin_password" {
  value     = random_password.admin.result
  sensitive = true
}

output "shelves" {
  value = { for side, shelf in module.shelf : side => shelf.id }
}
