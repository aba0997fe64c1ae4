//! Templates are compiled into the executable, so a changed template must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=templates");
    println!("cargo::rerun-if-changed=sdk-templates");
}
