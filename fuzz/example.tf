variable "code" { sensitive = true }
locals { names = merge({ a = "${var.side}-bed" }, { "b c" = format("%s/%d", "x", 2 * 3) }) }
provider "garden" { alias = "north" }
data "garden_crop" "bean" { name = lower("Bean") }
# A bed.
resource "garden_bed" "bed" {
  provider  = garden.north
  name      = join("-", concat(["a"], [data.garden_crop.bean.days_to_harvest]))
  length_cm = "-1.5"
  gate_code = base64encode(var.code)
  tags      = local.names
  cover { material = file("${path.module}/a.txt") }
  row { crop = jsonencode({ a = [1, null, true ? other_thing.b[0].id : 2] }) }
  lifecycle { ignore_changes = [tags["a"], cover[0].material] }
}
resource "garden_water_timer" "timer" {
  bed_id     = <<-EOT
    ${garden_bed.bed.id} $${a}
    ${garden_bed.bed.tags["a"]} ${garden_bed.bed.row[0].spacing_cm}
  EOT
  start_time = toset(["6:00", garden_bed.bed.cover.0.material])
  depends_on = [data.garden_crop.bean]
}
output "pairing" { value = garden_water_timer.timer.pairing[0] }
