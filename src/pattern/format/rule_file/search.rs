//! Finds the file that a rule's name stands for.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::{Contents, EXTENSIONS};
use crate::base::{Error, Result};
use crate::pattern::format::LoadOptions;
use crate::pattern::format::archive::Archive;
use crate::rule::{Rule, UNKNOWN};

const PATH_VARIABLE: &str = "HASHLIFE_RULE_PATH";

/// Whether some text can be a rule's name in a pattern file, and a file's name that leads to no other folder.
pub(super) fn is_name(text: &str) -> bool {
    let is_allowed = |character: char| character.is_alphanumeric() || "-_+.,~'()".contains(character);
    text.starts_with(char::is_alphanumeric) && !text.ends_with(',') && text.len() <= 200 && text.chars().all(is_allowed)
}

/// Which rule a name stands for, where a user's file has the name of a standard rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Preference {
    #[default]
    UsersFile,
    Standard,
}

/// Where Golly keeps a user's rules.
fn users_folder_in_golly() -> Option<PathBuf> {
    if cfg!(windows) {
        return std::env::var_os("APPDATA").map(|data| Path::new(&data).join("Golly").join("Rules"));
    }
    let folder = if cfg!(target_os = "macos") { "Library/Application Support/Golly/Rules" } else { ".golly/Rules" };
    std::env::home_dir().map(|home| home.join(folder))
}

/// Where Golly keeps the rules that it ships with.
const GOLLYS_FOLDERS: &[&str] = if cfg!(windows) {
    &[]
} else if cfg!(target_os = "macos") {
    &["/Applications/Golly/Rules"]
} else {
    &["/usr/local/share/golly/Rules", "/usr/share/golly/Rules"]
};

/// The folders given, those that the environment lists, and the user's in Golly.
fn users_folders(given: &[PathBuf]) -> Vec<PathBuf> {
    let listed = std::env::var_os(PATH_VARIABLE).unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
    given.iter().cloned().chain(listed).chain(users_folder_in_golly()).collect()
}

/// For each name, the file that has it, or failing that one whose name differs only in case. It is spelled as the folder
/// lists it, since macOS and Windows open a file by any spelling.
fn files_in(folder: &Path, wanted: &[String]) -> Vec<PathBuf> {
    let names = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()));
    let file_named = |wanted: &String| {
        let wanted = OsStr::new(wanted);
        let mut alike = Vec::from_iter(names.iter().map(OsStr::new).filter(|name| name.eq_ignore_ascii_case(wanted)));
        alike.sort_by_key(|&name| (name != wanted, name));
        alike.into_iter().chain([wanted]).map(|name| folder.join(name)).find(|path| path.is_file())
    };
    wanted.iter().filter_map(file_named).collect()
}

/// The files that could hold a rule, in the order in which they count.
fn files_for(name: &str, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let wanted = EXTENSIONS.map(|(extension, _)| format!("{name}.{extension}"));
    folders.iter().flat_map(move |folder| files_in(folder, &wanted))
}

/// The name before the extension of a rule file, and the heading that such a file leaves out.
pub(super) fn split_extension(file: &str) -> Option<(&str, Option<&'static str>)> {
    let (stem, extension) = file.rsplit_once('.')?;
    EXTENSIONS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|(_, heading)| (stem, heading))
}

/// The name that lifelib writes as `x4xwireworld`: in small letters, after an `x` for the place of each capital.
fn without_lifelibs_prefix(name: &str) -> Option<&str> {
    let mut rest = name.strip_prefix('x').filter(|_| !name.contains(char::is_uppercase))?;
    while let Some((_, more)) = rest.split_once(['x', '_']).filter(|(place, _)| place.parse::<u8>().is_ok()) {
        rest = more;
    }
    Some(rest)
}

fn shown(path: &Path) -> String {
    path.to_string_lossy().replace(char::is_control, " ")
}

fn blame(path: &Path, error: Error) -> Error {
    match error {
        Error::Invalid { line: Some(line), cause } => Error::invalid(format!("{}:{line}: {cause}", shown(path))),
        Error::OutOfMemory => error,
        error => Error::invalid(format!("{}: {error}", shown(path))),
    }
}

fn read(path: &Path, memory: u64) -> Result<Contents> {
    let heading = split_extension(&path.to_string_lossy()).and_then(|(_, heading)| heading);
    let contents = match fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        true => Err(Error::invalid("this is not an ordinary file")),
        false => File::open(path).map_err(Error::from).and_then(|file| Contents::read(file, heading, memory)),
    };
    contents.map_err(|error| blame(path, error))
}

/// The rule in a file. It takes the file's name if it can, since that is how it will be found again.
fn rule_in(path: &Path, mut contents: Contents, memory: u64) -> Result<Rule> {
    let stem = path.file_stem().and_then(|stem| stem.to_str()).filter(|stem| is_name(stem));
    let name = stem.map(str::to_owned).or(contents.name.take()).unwrap_or_default();
    let beside = |file: String, heading| {
        Contents::read(File::open(files_in(path.parent()?, &[file]).pop()?).ok()?, heading, memory).ok()
    };
    coloured_rule(&name, contents, beside).map_err(|error| blame(path, error))
}

/// `beside` reads another file of the same folder, given its name and the heading that it leaves out.
fn coloured_rule(
    name: &str,
    mut contents: Contents,
    beside: impl Fn(String, Option<&'static str>) -> Option<Contents>,
) -> Result<Rule> {
    contents.borrow_colours(|| beside(format!("{name}.colors"), Some("@COLORS")));
    // A family of rules, such as `Worm-1` and `Worm-2`, may keep its colours in `Worm-shared`.
    contents.borrow_colours(|| beside(format!("{}-shared.rule", name.rsplit_once('-')?.0), None));
    contents.into_rule(name)
}

/// The rule of this name, if a zip file defines it.
fn rule_in_archive(archive: &Archive, name: &str, memory: u64) -> Result<Option<Rule>> {
    let beside = |file: String, heading| {
        archive.with_file(archive.path_of(&file).ok()??, |file| Contents::read(file, heading, memory)).ok()
    };
    let file_for = |(extension, heading)| Some((archive.path_of(&format!("{name}.{extension}")).transpose()?, heading));
    let Some((path, heading)) = EXTENSIONS.into_iter().find_map(file_for) else { return Ok(None) };
    archive.with_file(path?, |file| {
        let contents = Some(Contents::read(file, heading, memory)?).filter(|contents| !contents.is_looks_alone());
        contents.map(|contents| coloured_rule(name, contents, beside)).transpose()
    })
}

/// The rule that a name stands for: one in the pattern's zip file, a user's file, one of Golly's, or a built-in rule. The inner error is the end of
/// a sentence that says why there is none.
fn seek(name: &str, options: &LoadOptions, preference: Preference) -> Result<Result<Rule, String>> {
    let (built_in, users) = (Rule::parse_name(name), users_folders(&options.rule_folders));
    let memory = options.resources.memory();
    if let Some(archive) = &options.archive
        && let Some(rule) = rule_in_archive(archive, name, memory)?
    {
        return Ok(Ok(rule));
    }
    // Golly's files for WireWorld and for Generations rules only repeat what is built in.
    let is_repeated = built_in.as_ref().is_ok_and(Rule::has_many_states);
    let gollys = Vec::from_iter(GOLLYS_FOLDERS.iter().filter(|_| !is_repeated).map(PathBuf::from));
    let ignores_users =
        preference == Preference::Standard && (built_in.is_ok() || files_for(name, &gollys).next().is_some());
    let mut looks: Option<(PathBuf, Contents)> = None;
    for path in files_for(name, &[&users[..], &gollys].concat()) {
        let is_standard = gollys.iter().any(|folder| path.starts_with(folder));
        let contents = read(&path, memory);
        if contents.as_ref().is_ok_and(Contents::is_looks_alone) {
            looks = looks.or(Some((path, contents?)));
        } else if is_standard || !ignores_users {
            let mut rule = rule_in(&path, contents?, memory)?;
            if rule.is_life() && built_in.as_ref().is_ok_and(Rule::is_life) {
                break;
            }
            rule = looks.iter().fold(rule, |rule, (_, looks)| looks.colouring(rule));
            return Ok(Ok(if is_standard { rule.into_standard() } else { rule }));
        }
    }
    Ok(match (built_in, looks) {
        (Ok(rule), looks) => Ok(looks.iter().fold(rule, |rule, (_, looks)| looks.colouring(rule))),
        (Err(_), Some((path, _))) => Err(format!("is not defined: {} has no @TABLE or @TREE section", shown(&path))),
        (Err(fault), None) if fault == UNKNOWN => {
            let sought = Vec::from_iter(users.iter().chain(&gollys).map(|folder| shown(folder))).join(", ");
            Err(format!("{fault}, and there is no {name}.rule in {sought}; {PATH_VARIABLE} can list more"))
        }
        (fault, None) => fault,
    })
}

impl Rule {
    /// The rule that a user means by some text: a notation, a name, or the path of a rule file, and
    /// then perhaps a grid.
    ///
    /// A name is sought as `NAME.rule`, `NAME.table` or `NAME.tree` in the options' folders, then in those that the variable
    /// `HASHLIFE_RULE_PATH` lists, and then in Golly's. A user's file overrides a built-in name, but never a notation.
    ///
    /// ```
    /// use hashlife::{LoadOptions, Rule};
    ///
    /// let options = LoadOptions::default().with_rule_folder("rules");
    /// assert_eq!(Rule::find("HighLife", &options)?, "B36/S23".parse()?);
    /// assert!(Rule::find("Missing", &options).unwrap_err().to_string().contains("no Missing.rule in rules"));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn find(text: &str, options: &LoadOptions) -> Result<Self> {
        let memory = options.resources.memory();
        let is_path = |text: &str| split_extension(text).is_some();
        let (path, grid) = text.rsplit_once(':').filter(|(path, _)| is_path(path)).unwrap_or((text, ""));
        match is_path(path) {
            true => Self::completed(Ok(rule_in(path.as_ref(), read(path.as_ref(), memory)?, memory)?), text, grid),
            false => options.rule_named(text, Preference::UsersFile),
        }
    }

    /// The rule that a pattern file means by some text, which may not be a path.
    pub(crate) fn find_named(text: &str, options: &LoadOptions, preference: Preference) -> Result<Self> {
        let (written, grid) = Self::split_grid(text);
        let name = split_extension(written.trim()).map_or(written.trim(), |(name, _)| name);
        if !is_name(name) || Self::is_notation(name) {
            return Self::completed(Self::parse_name(written), text, grid);
        }
        let mut rule = seek(name, options, preference)?;
        if let Some(name) = without_lifelibs_prefix(name).filter(|name| rule.is_err() && is_name(name)) {
            rule = seek(name, options, preference)?.or(rule);
        }
        Self::completed(rule, text, grid)
    }
}
