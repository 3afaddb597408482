//! Zip files, which hold a pattern and perhaps its rule files. They are read in memory, and nothing in them is run.

use std::cmp::Reverse;
use std::io::{Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::rule_file::is_rule_file;
use crate::base::{Error, Result, quote};

pub(super) const MAGIC: [&[u8; 4]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];

const PATTERN_EXTENSIONS: [&str; 9] = ["rle", "mc", "lif", "life", "l", "cells", "mcl", "lpt", "gz"];
const SCRIPT_EXTENSIONS: [&str; 3] = ["lua", "py", "pl"];
/// An archive may take this part of the memory limit.
const MEMORY_SHARE: u64 = 4;
const MOST_FILES: usize = 1 << 16;
/// A message names at most this many of them.
const MOST_NAMED: usize = 24;

#[derive(Clone, Debug)]
pub(super) struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// The paths of its files in their order, with the number of each. Those that a system adds are left out.
    files: Arc<[(String, usize)]>,
    /// The path of the pattern that has been [chosen](Self::choose).
    pub chosen: String,
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the zip file cannot be read: {error}"))
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|known| known.eq_ignore_ascii_case(own)))
}

/// A path in full, as a message shows it.
fn shown(path: &str) -> String {
    format!("`{}`", String::from_iter(path.chars().take(255)).replace(char::is_control, " "))
}

fn listed(paths: &[&str]) -> String {
    let names = Vec::from_iter(paths.iter().take(MOST_NAMED).map(|path| shown(path))).join(", ");
    if paths.len() > MOST_NAMED { format!("{names} and {} more", paths.len() - MOST_NAMED) } else { names }
}

impl Archive {
    pub fn read(source: impl Read, memory: u64) -> Result<Self> {
        let (mut bytes, limit) = (Vec::new(), memory / MEMORY_SHARE);
        if source.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Error::too_large("a zip file may take at most a quarter of the memory limit; unzip it first"));
        }
        let zip = ZipArchive::new(Cursor::new(Arc::from(bytes))).map_err(damaged)?;
        if zip.len() > MOST_FILES {
            return Err(Error::too_large(format!("the zip file is past the limit of {MOST_FILES} files")));
        }
        let paths =
            (0..zip.len()).filter_map(|number| Some((zip.name_for_index(number)?.ok()?.replace('\\', "/"), number)));
        let is_added = |path: &str| path.starts_with("__MACOSX/") || name_of(path).starts_with('.');
        let files = paths.filter(|(path, _)| !name_of(path).is_empty() && !is_added(path)).collect();
        Ok(Self { zip, files, chosen: String::new() })
    }

    fn paths(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        self.files.iter().map(|(path, _)| path.as_str()).filter(|path| is_wanted(path)).collect()
    }

    pub fn scripts(&self) -> Option<String> {
        Some(listed(&self.paths(|path| has_extension(path, &SCRIPT_EXTENSIONS)))).filter(|names| !names.is_empty())
    }

    /// Those with the extension of a pattern or, if there are none, all but rule files and scripts.
    fn patterns(&self) -> Vec<&str> {
        let plain = self.paths(|path| has_extension(path, &PATTERN_EXTENSIONS));
        let is_other = |path: &str| !is_rule_file(path) && !has_extension(path, &SCRIPT_EXTENSIONS);
        if plain.is_empty() { self.paths(is_other) } else { plain }
    }

    /// Settles on its only pattern, or on the file that `wanted` names with or without its folders.
    pub fn choose(self, wanted: Option<&str>) -> Result<Self> {
        let patterns = self.patterns();
        let candidates = match wanted {
            None => patterns.clone(),
            Some(wanted) if self.files.iter().any(|(path, _)| path == wanted) => self.paths(|path| path == wanted),
            Some(wanted) => self.paths(|path| path.ends_with(&format!("/{wanted}"))),
        };
        Err(Error::invalid(match (&candidates[..], wanted, self.scripts()) {
            ([only], ..) => return Ok(Self { chosen: (*only).to_owned(), ..self.clone() }),
            ([first, ..], ..) => format!(
                "the zip file holds {} patterns: {}; to choose one, put it after the file's name, as in FILE.zip/{}",
                candidates.len(),
                listed(&candidates),
                shown(first).trim_matches('`')
            ),
            ([], Some(wanted), _) if !patterns.is_empty() => {
                format!("the zip file has no {}; it holds {}", quote(wanted), listed(&patterns))
            }
            ([], _, Some(scripts)) => {
                format!(
                    "the zip file holds no pattern, only the script {scripts}; run that in Golly, and save the pattern"
                )
            }
            ([], _, None) => "the zip file holds no pattern".to_owned(),
        }))
    }

    /// The path of the file of some name, in any letter case, that is fewest folders away from the pattern. Going up counts first.
    pub fn path_of(&self, name: &str) -> Result<Option<&str>> {
        let distance = |path: &&str| {
            let shared =
                path.split('/').zip(self.chosen.split('/')).take_while(|(ours, theirs)| ours == theirs).count();
            (Reverse(shared), path.matches('/').count(), name_of(path) != name)
        };
        let mut paths = self.paths(|path| name_of(path).eq_ignore_ascii_case(name));
        paths.sort_by_key(distance);
        match paths[..] {
            [first, second, ..] if distance(&first) == distance(&second) => {
                Err(Error::invalid(format!("the rule could be {} or {}", shown(first), shown(second))))
            }
            _ => Ok(paths.first().copied()),
        }
    }

    /// Reads one of its files. An error says which.
    pub fn with_file<T>(&self, path: &str, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
        let (mut zip, number) =
            (self.zip.clone(), self.files.iter().find(|file| file.0 == path).map_or(0, |file| file.1));
        let outcome = zip.by_index(number).map_err(damaged).and_then(|mut file| {
            // Its checksum is compared only at its end, which a pattern's reader need not reach.
            let found = read(&mut file)?;
            std::io::copy(&mut file, &mut std::io::sink())?;
            Ok(found)
        });
        outcome.map_err(|error| match error {
            Error::Invalid { line: Some(line), cause } => {
                Error::invalid(format!("in {}, line {line}: {cause}", shown(path)))
            }
            Error::Invalid { line: None, cause } => Error::invalid(format!("in {}: {cause}", shown(path))),
            Error::Io(error) => damaged(format!("in {}: {error}", shown(path))),
            error => error,
        })
    }
}
