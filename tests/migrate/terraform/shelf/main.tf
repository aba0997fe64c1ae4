variable "side" {}

resource "random_id" "suffix" {
  byte_length = 6
}

resource "depot_crate" "box" {
  name = "${var.side}-${random_id.suffix.hex}"
}

resource "depot_crate" "spare" {
  depends_on = [depot_crate.box]
}

output "id" {
  value = depot_crate.box.id
}
