//! The folders of `src` are layers, and each uses only those below it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 9] = ["base", "rule", "tree", "engine", "pattern", "objects", "study", "output", "view"];

fn source_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| source_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|extension| extension == "rs").then(|| path.to_owned())),
    }
}

#[test]
fn no_layer_uses_one_above_it() {
    for (height, layer) in LAYERS.iter().enumerate() {
        let files = source_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer));
        assert!(!files.is_empty(), "there is no {layer}");
        for file in files {
            let text = fs::read_to_string(&file).unwrap();
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let above = LAYERS[height + 1..].iter().find(|above| line.contains(&format!("crate::{above}::")));
                assert_eq!(above, None, "{}: {line}", file.display());
            }
        }
    }
}
