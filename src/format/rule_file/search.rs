//! Finds the file that a rule's name stands for.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::Contents;
use crate::error::{Error, Result};
use crate::rule::{Rule, UNKNOWN};

const EXTENSION: &str = ".rule";
const PATH_VARIABLE: &str = "HASHLIFE_RULE_PATH";

/// Whether some text can be a rule's name in a pattern file, and a file's name that leads to no other folder.
pub(super) fn is_name(text: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_+.~'()".contains(character);
    text.starts_with(char::is_alphanumeric) && text.len() <= 200 && text.chars().all(is_allowed)
}

/// Where Golly keeps a user's rules, and then its own.
fn folders_of_golly() -> Vec<PathBuf> {
    let at_home = |folder: &str| std::env::home_dir().map(|home| home.join(folder));
    let folders = if cfg!(windows) {
        vec![std::env::var_os("APPDATA").map(|data| Path::new(&data).join("Golly").join("Rules"))]
    } else if cfg!(target_os = "macos") {
        vec![at_home("Library/Application Support/Golly/Rules"), Some("/Applications/Golly/Rules".into())]
    } else {
        vec![
            at_home(".golly/Rules"),
            Some("/usr/local/share/golly/Rules".into()),
            Some("/usr/share/golly/Rules".into()),
        ]
    };
    folders.into_iter().flatten().collect()
}

/// `NAME.rule`, or failing that a file whose name differs only in case.
fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let wanted = format!("{name}{EXTENSION}");
    Some(folder.join(&wanted)).filter(|path| path.is_file()).or_else(|| {
        let entries = fs::read_dir(folder).ok()?.flatten();
        let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(&wanted));
        alike.map(|entry| entry.path()).filter(|path| path.is_file()).min()
    })
}

fn shown(path: &Path) -> String {
    path.to_string_lossy().replace(char::is_control, " ")
}

/// The rule in a file. It takes the file's name if it can, since that is how it will be found again.
fn open(path: &Path) -> Result<Rule> {
    let read = |path: &Path| Contents::read(File::open(path)?);
    let named = |mut contents: Contents| {
        let stem = path.file_stem().and_then(|stem| stem.to_str()).filter(|stem| is_name(stem));
        let name = stem.map(str::to_owned).or(contents.name.take()).unwrap_or_default();
        // A family of rules, such as `Worm-1` and `Worm-2`, may keep its colours in `Worm-shared`.
        let shared = || file_in(path.parent()?, &format!("{}-shared", name.rsplit_once('-')?.0));
        contents.colours = contents.colours.or_else(|| read(&shared()?).ok()?.colours);
        contents.into_rule(&name)
    };
    let is_special = fs::metadata(path).is_ok_and(|metadata| !metadata.is_file());
    let contents = if is_special { Err(Error::invalid("this is not an ordinary file")) } else { read(path) };
    contents.and_then(named).map_err(|error| match error {
        Error::Invalid { line: Some(line), cause } => Error::invalid(format!("{}:{line}: {cause}", shown(path))),
        error => Error::invalid(format!("{}: {error}", shown(path))),
    })
}

impl Rule {
    /// The rule that a user means by some text: a notation, a name, or the path of a `.rule` file, and
    /// then perhaps a grid.
    ///
    /// A name that is not built in is sought as `NAME.rule` in `folders`, then in those that the variable
    /// `HASHLIFE_RULE_PATH` lists, and then in Golly's. A file in any but Golly's also overrides a built-in name of
    /// many states, such as WireWorld.
    ///
    /// ```
    /// use hashlife::Rule;
    ///
    /// assert_eq!(Rule::find("HighLife", &[])?, "B36/S23".parse()?);
    /// assert!(Rule::find("Missing", &["rules".into()]).unwrap_err().to_string().contains("no Missing.rule in rules"));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn find(text: &str, folders: &[PathBuf]) -> Result<Self> {
        let (path, grid) = text.rsplit_once(':').filter(|(path, _)| is_rule_path(path)).unwrap_or((text, ""));
        match is_rule_path(path) {
            true => Self::completed(Ok(open(path.as_ref())?), text, grid),
            false => Self::find_named(text, folders),
        }
    }

    /// The same for what a pattern file says, which may not be a path.
    pub(crate) fn find_named(text: &str, folders: &[PathBuf]) -> Result<Self> {
        let (name, grid) = text.split_once(':').unwrap_or((text, ""));
        let (name, built_in) = (name.trim(), Self::parse_name(name));
        let name = name.strip_suffix(EXTENSION).unwrap_or(name);
        if !is_name(name) || built_in.as_ref().is_ok_and(|rule| !rule.has_many_states()) {
            return Self::completed(built_in, text, grid);
        }
        let listed = std::env::var_os(PATH_VARIABLE).unwrap_or_default();
        let mut folders = folders.to_vec();
        folders.extend(std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()));
        folders.extend(folders_of_golly().into_iter().filter(|_| built_in.is_err()));
        let rule = match (folders.iter().find_map(|folder| file_in(folder, name)), built_in) {
            (Some(path), _) => Ok(open(&path)?),
            (None, Err(fault)) if fault == UNKNOWN => {
                let sought = Vec::from_iter(folders.iter().map(|folder| shown(folder))).join(", ");
                Err(format!("{fault}, and there is no {name}{EXTENSION} in {sought}; {PATH_VARIABLE} can list more"))
            }
            (None, built_in) => built_in,
        };
        Self::completed(rule, text, grid)
    }
}

fn is_rule_path(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(EXTENSION)
}
