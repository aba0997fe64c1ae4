//! The manual says what the executable does.

use std::fs;

use regex::Regex;

use crate::support::{assert_contains, repo, run, tfbridge};

fn help(command: &[&str]) -> String {
    run(tfbridge().args(command).arg("-h"))
}

fn commands() -> Vec<String> {
    let help = help(&[]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.map(|line| line.split_whitespace().next().unwrap().to_owned()).filter(|name| name != "help").collect()
}

#[test]
fn every_command_shows_an_example() {
    assert!(commands().len() >= 9);
    for command in commands() {
        let help = help(&[&command]);
        assert_contains(help.split("Example").nth(1).unwrap_or_default(), &[&format!("tfbridge {command}")]);
    }
}

/// Run it with `UPDATE_DOCS=1` to write the page again.
#[test]
fn the_command_reference_is_the_help() {
    let path = repo("docs/commands.md");
    let page = fs::read_to_string(&path).unwrap();
    let introduction = page.split("\n## `").next().unwrap();
    let sections =
        commands().into_iter().map(|command| format!("\n## `{command}`\n\n```text\n{}```\n", help(&[&command])));
    let expected = format!("{introduction}{}", sections.collect::<String>());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == expected, "run this test again with UPDATE_DOCS=1");
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let pages: Vec<_> = fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    let readme = fs::read_to_string(repo("README.md")).unwrap();
    for page in &pages {
        assert_contains(&readme, &[&format!("(docs/{}", page.file_name().unwrap().display())]);
    }
    for page in pages.into_iter().chain([repo("README.md")]) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &found[0]);
            if let Some(anchor) = found.get(2) {
                let text = fs::read_to_string(target).unwrap().to_lowercase().replace(['`', ',', '.'], "");
                let is_heading = |line: &str| {
                    line.starts_with('#') && line.trim_start_matches(['#', ' ']).replace(' ', "-") == anchor.as_str()
                };
                assert!(text.lines().any(is_heading), "{}: {}", page.display(), &found[0]);
            }
        }
    }
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = run(tfbridge().args(["completions", "bash"]));
    let complete = |words: &str| {
        let ask = format!(
            "COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _tfbridge tfbridge \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\""
        );
        run(std::process::Command::new("bash").arg("-c").arg(format!("{script}\n{ask}; echo \"${{COMPREPLY[@]}}\"")))
    };
    assert_eq!(complete("tfbridge reg"), "regenerate\n");
    assert_eq!(complete("tfbridge regenerate --allow"), "--allow-breaking\n");
}
