//! Imports go one way, as `docs/architecture.md` lists the parts, and some crates have one user.

use std::path::{Path, PathBuf};

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|ending| *ending == "rs").map(|_| path.to_owned()).into_iter().collect(),
    }
}

/// Each file of the product, with the part that it belongs to and its text without tests.
fn product_files() -> Vec<(String, PathBuf, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let described = |path: PathBuf| {
        let parts: Vec<String> = path
            .strip_prefix(&source)
            .unwrap()
            .with_extension("")
            .iter()
            .map(|part| part.to_string_lossy().into_owned())
            .collect();
        let text = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().split("#[test]").next().unwrap().to_owned();
        (!parts.iter().any(|part| ["tests", "lib", "main"].contains(&part.as_str())))
            .then(|| (parts[0].clone(), path, code))
    };
    rust_files(&source).into_iter().filter_map(described).collect()
}

#[test]
fn each_part_imports_only_from_those_above_it() {
    let rows = include_str!("../docs/architecture.md").lines().filter(|line| line.starts_with("| `"));
    let order: Vec<&str> = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    for (part, path, code) in product_files() {
        let place = order.iter().position(|listed| *listed == part).unwrap_or_else(|| panic!("{part} is not listed"));
        for later in &order[place + 1..] {
            let imports = |end: &str| code.contains(&format!("crate::{later}{end}"));
            assert!(!imports("::") && !imports(";"), "{} imports from {later}", path.display());
        }
    }
}

#[test]
fn the_core_does_no_input_or_output_and_each_big_crate_has_one_user() {
    let owners = [
        ("chumsky", "syntax"),
        ("ariadne::", "render"),
        ("rustyline", "cli"),
        ("std::fs", "cli"),
        ("println!", "cli"),
        ("std::env", "cli"),
    ];
    for (part, path, code) in product_files() {
        for (word, owner) in owners {
            assert!(part == owner || !code.contains(word), "{} uses {word}", path.display());
        }
    }
}
