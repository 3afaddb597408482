//! The front page of `--help`, on which the commands are grouped by job.

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Start here", &["view", "period", "advance", "render", "patterns"]),
    ("Study", &["objects", "find", "series", "circuit", "watch"]),
    ("Search", &["soup", "census", "collide"]),
    ("Edit", &["convert", "combine", "diff"]),
    ("Other", &["compare", "completions"]),
];

pub fn with_grouped_commands(cli: Command) -> Command {
    let (header, literal) = (*cli.get_styles().get_header(), *cli.get_styles().get_literal());
    let line = |command: &Command| {
        let about = command.get_about().unwrap_or_default();
        format!("  {literal}{:13}{literal:#}{about}\n", command.get_name())
    };
    let group = |(title, names): (&str, &[&str])| {
        let lines = String::from_iter(names.iter().filter_map(|name| cli.find_subcommand(name)).map(line));
        format!("{header}{title}:{header:#}\n{lines}\n")
    };
    let groups = String::from_iter(GROUPS.map(group));
    let options = format!("{header}Shared options:{header:#}\n{{options}}");
    cli.help_template(format!("{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{options}{{after-help}}"))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let cli = crate::Cli::command();
        let mut all = Vec::from_iter(cli.get_subcommands().map(Command::get_name));
        let mut grouped = GROUPS.map(|(_, names)| names).concat();
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(all, grouped);
    }
}
