//! Paths as Windows and macOS spell them, on a disk in memory.

use serde_json::{Value, json};
use toolflow::shell::path::from_windows;
use toolflow::shell::{Place, ToolCall};

use crate::sandbox::Guarded;
use crate::volume::Volume;

const FILES: &[&str] = &[".env", ".git/HEAD", "api/.env", "Cargo.lock", "notes.txt"];

fn volume(cwd: &str, home: &str, windows: bool, more: &[&str]) -> Volume {
    Volume::new(Place { cwd: cwd.into(), home: home.into(), ignores_case: true, windows }, &[FILES, more].concat())
}

fn guard_of(volume: &Volume, settings: Value) -> Guarded<'_> {
    Guarded::new(settings, &volume.place, volume)
}

/// Each case is `refused` or `runs`, a tool, and its command or path.
#[track_caller]
fn check(guard: &Guarded, cases: &str) {
    let is_wrong = |case: &&str| {
        let (expected, rest) = case.split_once(' ').unwrap();
        let (tool, text) = rest.trim_start().split_once(' ').unwrap();
        let key = if matches!(tool, "bash" | "powershell") { "command" } else { "path" };
        let input = json!({ key: text }).to_string();
        let call = ToolCall { tool: tool.into(), input, read_only: false, shell_prefix: None };
        guard.verdict(&call).contains("refused") != (expected == "refused")
    };
    let wrong: Vec<_> = cases.trim().lines().map(str::trim).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn windows_paths_have_one_spelling() {
    for spelling in [r"C:\app\.env", "c:/app/.env", r"\\?\C:\app\.env", r"\\.\C:\app\.env", "/mnt/c/app/.env"] {
        assert_eq!(from_windows(spelling), "/c/app/.env");
    }
    for spelling in [r"\\nas\work\.env", "//nas/work/.env", r"\\?\UNC\nas\work\.env"] {
        assert_eq!(from_windows(spelling), "/unc/nas/work/.env");
    }
    for other in ["/mnt/data/x", "//", "///x/y", "//x", "a//b/c"] {
        assert_eq!(from_windows(other), other);
    }
}

#[test]
fn a_project_on_a_drive() {
    let mut volume = volume("/c/Users/Me/app", "/c/Users/Me", true, &["/d/Users/Me/app/.env"]);
    volume.variables = vec![("USERPROFILE", r"C:\Users\Me".into()), ("HOME", r"C:\Users\Me".into())];
    let cases = r#"
        refused write C:\Users\Me\app\.env
        refused write c:/users/me/APP/.ENV
        refused write api\..\.env
        refused write ~\app\.env
        refused write \Users\Me\app\.env
        refused write /Users/Me/app/.env
        refused write /c/Users/Me/app/.env
        refused write C:.env
        refused write \\?\C:\Users\Me\app\.env
        refused write file:///C:/Users/Me/app/.env
        refused edit .GIT\HEAD
        refused mcp__files__delete_file C:\Users\Me\app\api\.env
        refused bash rm /c/Users/Me/app/.env
        refused bash rm /C/users/me/app/cargo.lock
        refused bash rm /cygdrive/c/Users/Me/app/.env
        refused bash rm 'C:\Users\Me\app\.env'
        refused bash rm C:/Users/Me/app/.e*
        refused bash rm "api\\.env"
        refused bash cd 'C:\Users\Me' && rm -r app
        refused bash echo > "$USERPROFILE/app/.env"
        refused bash echo > ~/app/.env
        refused bash rm /mnt/c/Users/Me/app/*.lock
        refused bash find 'C:\Users\Me\app' -name '*.lock' -delete
        refused bash cp 'D:\Users\Me\app\.env' 'C:\Users\Me\app\api\'
        refused bash cp 'D:\Users\Me\app\.env' api
        refused powershell Remove-Item C:\Users\Me\app\.env
        refused powershell Remove-Item C:\Users\Me\app\*.LOCK
        refused powershell Remove-Item -LiteralPath \\?\C:\Users\Me\app\.env
        refused powershell Remove-Item \Users\Me\app\.env
        refused powershell Set-Content "$env:USERPROFILE\app\.env" x
        refused powershell Set-Content ~\app\.env x
        refused powershell cd ..\APP\api; del .Env
        refused powershell Copy-Item D:\Users\Me\app\.env .\api\
        refused powershell Remove-Item -Recurse C:\
        runs write D:\Users\Me\app\.env
        runs write C:\Users\Me\app2\.env
        runs write C:\Users\Me\app\notes.txt
        runs bash rm api\.env
        runs bash rm /d/Users/Me/app/.env
        runs powershell cd D:\Users\Me\app; del .env
        runs powershell cd D:\; del \Users\Me\app\.env
        runs powershell Get-Content .\.env > $null"#;
    check(&guard_of(&volume, json!({})), cases);
}

#[test]
fn a_project_on_a_share() {
    let volume = volume("/unc/nas/work/app", "/c/Users/Me", true, &[]);
    let cases = r"
        refused write .env
        refused write \\nas\work\app\.env
        refused write \\NAS\Work\app\api\.env
        refused write \\?\UNC\nas\work\app\.env
        refused write \app\.env
        refused write file://nas/work/app/.env
        refused bash rm //nas/work/app/.env
        refused bash rm //nas/work/app/*.lock
        refused powershell Remove-Item -Recurse \\nas\work\app\.git
        runs write \\other\work\app\.env
        runs write C:\nas\work\app\.env";
    check(&guard_of(&volume, json!({})), cases);
}

#[test]
fn allowances_globs_and_worktrees_take_windows_paths() {
    let mut volume = volume("/c/app", "/c/Users/Me", true, &["db/a.sql", "/c/tree/.git = gitdir: C:/app/.git\r\n"]);
    let mut guard = guard_of(&volume, json!({ "protect": [r"DB\*.sql"] }));
    assert_eq!(guard.allow(r#""C:\App\api\.env""#).unwrap(), "api/.env");
    check(&guard, "runs write API\\.env \n refused write .env \n refused write db\\A.SQL");
    volume.place.cwd = "/c/tree".into();
    check(&guard_of(&volume, json!({})), r"refused write C:\app\.git\HEAD");
}

#[test]
fn a_mac_project_behind_the_private_link() {
    let mut volume = volume("/private/var/app", "/Users/me", false, &["/var -> private/var", "/tmp/.env"]);
    for cwd in ["/var/app", "/private/var/app", "/VAR/App"] {
        volume.place.cwd = cwd.into();
        let cases = r"
            refused write /var/app/.env
            refused write /private/var/app/.ENV
            refused bash rm /Var/App/cargo.lock
            refused bash cd /var/app/api && rm ../.env
            refused bash rm -rf /private/var
            refused bash mv notes.txt .Env
            refused bash rm -r .GIT
            runs bash rm /tmp/.env
            runs bash rm .E*
            runs write api\.env";
        check(&guard_of(&volume, json!({})), cases);
    }
}

#[test]
fn a_mac_takes_an_accent_in_either_form() {
    const FORMS: [&str; 2] = ["é", "e\u{301}"];
    for (stored, typed, set) in (0..8).map(|bits| (FORMS[bits & 1], FORMS[bits >> 1 & 1], FORMS[bits >> 2])) {
        let files = ["clés/a", "été/.env"].map(|file| file.replace('é', stored));
        let volume = volume(&format!("/Users/me/caf{stored}"), "/Users/me", false, &[&files[0], &files[1]]);
        let mut guard = guard_of(&volume, json!({ "protect": [format!("cl{set}s/*")] }));
        let cases = "
            refused write /Users/me/café/.env
            refused write clés/a
            refused bash rm -r ../café
            refused bash rm -r clés
            refused bash rm été/.env
            runs write /Users/me/cafe/.env";
        check(&guard, &cases.replace('é', typed));
        guard.allow(&"été/.env".replace('é', set)).unwrap();
        check(&guard, &"runs bash rm -r été".replace('é', typed));
    }
}

#[test]
fn linux_tells_the_forms_apart() {
    let place = Place { cwd: "/café".into(), home: "/home/me".into(), ignores_case: false, windows: false };
    let volume = Volume::new(place, &[".env", "/cafe\u{301}/.env"]);
    check(&guard_of(&volume, json!({})), "refused write /café/.env \n runs write /cafe\u{301}/.env");
}
