//! Embeds the shipped suites and their phrasebooks, so that the binary works in any folder.

#![allow(clippy::disallowed_methods, reason = "it reads the suites from files")]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut table = String::from("&[\n");
    for folder in ["scenarios", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
        list(&root.join(folder), folder, &mut table)?;
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("embedded.rs"), table + "]\n")
}

fn list(folder: &Path, name: &str, table: &mut String) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let name = format!("{name}/{}", path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            list(&path, &name, table)?;
        } else if [".scn", ".yaml", ".jinja"].iter().any(|ending| name.ends_with(ending)) {
            // No absolute path: checkouts that share a target folder also share this table.
            *table += &format!(
                "    ({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),\n"
            );
        }
    }
    Ok(())
}
