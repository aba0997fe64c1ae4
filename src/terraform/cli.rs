//! Running `terraform` or `tofu`.
