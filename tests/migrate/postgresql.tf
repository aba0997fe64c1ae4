resource "random_password" "user" {
  for_each = toset(["reader", "writer"])
  length   = 20
  special  = false
}

resource "postgresql_role" "owner" {
  name     = "shop_owner"
  login    = true
  password = "hush-owner-password"
}

resource "postgresql_role" "user" {
  for_each         = random_password.user
  name             = "shop_${each.key}"
  login            = true
  password         = each.value.result
  connection_limit = 17
  inherit          = each.key == "reader"
}

resource "postgresql_database" "shop" {
  name  = "shop"
  owner = postgresql_role.owner.name
}

resource "postgresql_schema" "sales" {
  name     = "sales"
  database = postgresql_database.shop.name
  owner    = postgresql_role.owner.name
}

resource "postgresql_extension" "trigrams" {
  name     = "pg_trgm"
  database = postgresql_database.shop.name
}

resource "postgresql_grant" "usage" {
  for_each    = postgresql_role.user
  database    = postgresql_database.shop.name
  role        = each.value.name
  schema      = postgresql_schema.sales.name
  object_type = "schema"
  privileges  = ["USAGE"]
}

resource "postgresql_grant" "nothing_for_public" {
  database    = postgresql_database.shop.name
  role        = "public"
  object_type = "database"
  privileges  = []
}

resource "postgresql_default_privileges" "tables" {
  for_each    = postgresql_role.user
  database    = postgresql_database.shop.name
  role        = each.value.name
  owner       = postgresql_role.owner.name
  schema      = postgresql_schema.sales.name
  object_type = "table"
  privileges  = each.key == "reader" ? ["SELECT"] : ["SELECT", "INSERT", "UPDATE"]
}
