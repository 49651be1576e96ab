//! Values in commands, checked against a real bash.

use std::process::Command;

use fastrand::Rng;
use toolflow::secrets::SecretSource;

use super::Project;

/// A project that knows the value, and its placeholder.
fn knowing(value: &str) -> (Project, String) {
    let mut project = Project::new(&[]);
    project.masker.learn(&SecretSource::Environment(vec![("PASSWORD".into(), value.into())]), &project.disk);
    let placeholder = project.mask(value);
    assert!(placeholder.starts_with("MASKED_PASSWORD_"), "{value} gave {placeholder}");
    (project, placeholder)
}

#[test]
fn a_value_stays_text_whatever_it_holds() {
    let printing = [
        "printf '%s\\n' @@",
        "echo '@@'",
        "A=1; echo \"${B}@@\" | cat",
        "echo ''\"\"@@''",
        "cat <<'END'\n@@\nEND",
        "cat <<END | tee\n@@\nEND",
        "cat <<< @@",
        "export P=@@; sh -c 'printf \"%s\\n\" \"$P\"'",
        "if true; then (P=\"@@\" printenv P); fi # it's done",
        "true && { env printf '%s\\n' \"@@\"; }",
    ];
    let pieces = [
        "'", "\"", "\\", "$HOME", "$(echo no)", "`echo no`", " ", ";", "&", "|", "*", "!", "#", "~", "{a,b}", "é", ">",
        "%s", "/",
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let middle: String = (0..4).map(|_| rng.choice(pieces).unwrap()).collect();
        let value = format!("k7q{middle}9z");
        let (project, placeholder) = knowing(&value);
        let restored =
            printing.map(|it| project.restore("bash", "command", &it.replace("@@", &placeholder)).expect(it));
        let output = Command::new("bash").args(["-c", &restored.join("\n")]).current_dir(std::env::temp_dir()).output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        assert_eq!(printed, format!("{value}\n").repeat(printing.len()), "{restored:#?}");
    }
}

#[test]
fn a_value_that_could_be_read_as_code_is_refused() {
    let (special, placeholder) = knowing("k7q'$(x)%d&9z");
    let (plain, plain_placeholder) = knowing("k7q-m4de.up");
    for command in [
        "sh -c 'echo @@'",
        "sudo bash -c @@",
        "eval echo @@",
        "ssh host login @@",
        "echo @@ | sh",
        "python3 -c 'print(\"@@\")'",
        "node -e \"login('@@')\"",
        "python3 <<'END'\nprint('@@')\nEND",
        "sed -i 's/old/@@/' app.toml",
        "psql -c \"ALTER USER app PASSWORD '@@'\"",
        "printf '@@'",
        "echo \"$(echo @@)\"",
        "echo $'@@'",
        "echo '@@",
    ] {
        let refusal = special.restore("bash", "command", &command.replace("@@", &placeholder)).expect_err(command);
        assert!(refusal.reason.contains(&format!("`export PASSWORD={placeholder};` and use \"$PASSWORD\"")));
        let restored = plain.restore("bash", "command", &command.replace("@@", &plain_placeholder));
        assert_eq!(restored, Ok(command.replace("@@", "k7q-m4de.up")));
    }
    for (tool, argument) in [("powershell", "command"), ("mcp__browser__run", "code")] {
        assert!(special.restore(tool, argument, &placeholder).is_err());
        assert!(plain.restore(tool, argument, &plain_placeholder).is_ok());
    }
    assert!(plain.restore("bash", "command", &format!("echo ${plain_placeholder}")).is_err());
    let (slashed, placeholder) = knowing("k7q/w out");
    assert!(slashed.restore("bash", "command", &format!("sed s/a/{placeholder}/")).is_err());
}
