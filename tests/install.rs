//! `cargo install --git` looks for manifests in every folder that is not hidden, and wants one package with programs.

use std::path::{Path, PathBuf};

fn other_packages(folder: &Path) -> Vec<PathBuf> {
    let is_searched = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        path.is_dir() && !name.starts_with('.') && !["target", "installed", "node_modules"].contains(&&*name)
    };
    let folders = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(is_searched);
    folders.flat_map(|path| if path.join("Cargo.toml").exists() { vec![path] } else { other_packages(&path) }).collect()
}

#[test]
fn no_other_package_in_the_repository_has_a_program() {
    for package in other_packages(Path::new(env!("CARGO_MANIFEST_DIR"))) {
        let is_listed = std::fs::read_to_string(package.join("Cargo.toml")).unwrap().contains("[[bin]]");
        let is_found = package.join("src/main.rs").exists() || package.join("src/bin").exists();
        assert!(!is_listed && !is_found, "{} has a program", package.display());
    }
}
