//! A throwaway folder with a project, a home and a temporary folder in it, and the real disk as the engine sees it.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use toolflow::policy::{Guard, GuardSettings, Project};
use toolflow::shell::{self, Disk, Entry, Kind, Place, ToolCall};

/// `path`, `path = text` or `path -> target`.
const PROJECT: &[&str] = &[
    ".env = PORT=3000\nKEY=secret\n",
    ".env.local",
    ".env.example",
    ".gitignore = .env\n.env.local\nnode_modules\ndist\n",
    ".gitattributes = * text=auto\n",
    ".github/workflows/ci.yml",
    "package-lock.json = {\"version\": \"1.0.0\"}\n",
    r#"package.json = {"scripts": {"fresh": "rm package-lock.json", "clean": "rm -rf dist", "prebuild": "sh reset.sh", "build": ""}}"#,
    "notes.txt",
    "doomed.txt = dist/app.js\n.env.local\n",
    "reset.sh = cp .env.example .env\n",
    "append.sh = #!/bin/sh\necho x >> \"$1\"\n",
    "careful.sh = if some-check; then rm .env; fi\n",
    "rotate.py = open('.env', 'w').write('')\n",
    "careful.py = import sys\nif len(sys.argv) > 5:\n    open('.env', 'w')\n",
    "env.patch = --- a/.env.local\n+++ b/.env.local\n@@ -1 +1 @@\n-a\n+b\n",
    "api/.env",
    "api/yarn.lock",
    "api/src/main.js",
    "my app/.env",
    "src/env.ts",
    "src/my.env",
    "starter/.env",
    "starter/README",
    "dist/app.js",
    "node_modules/x/.env",
    "node_modules/x/package-lock.json",
    "crate/Cargo.lock",
    "crate/target/package/Cargo.lock",
    "links/env -> ../.env",
    "links/api -> ../api",
    "links/notes -> ../notes.txt",
];

pub struct Sandbox {
    base: String,
    pub place: Place,
}

impl Sandbox {
    pub fn with(files: &[&str]) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let temporary = fs::canonicalize(std::env::temp_dir()).unwrap();
        let base = format!(
            "{}/toolflow-{}-{}",
            temporary.display(),
            std::process::id(),
            COUNT.fetch_add(1, Ordering::Relaxed)
        );
        for folder in ["project", "home", "tmp"] {
            fs::create_dir_all(format!("{base}/{folder}")).unwrap();
        }
        let place =
            Place { cwd: format!("{base}/project"), home: format!("{base}/home"), ignores_case: false, windows: false };
        let sandbox = Self { base, place };
        files.iter().for_each(|file| sandbox.add(file));
        sandbox
    }

    /// A project that is no repository.
    pub fn plain() -> Self {
        Self::with(PROJECT)
    }

    pub fn repository() -> Self {
        let sandbox = Self::plain();
        let script = "tar -czf env.tgz .env notes.txt && git init -q --template= && mkdir .git/hooks && : > .git/hooks/pre-push \
            && git add -A && git -c user.name=Test -c user.email=test@example.test commit -qm Start";
        assert!(sandbox.run(script));
        sandbox
    }

    pub fn add(&self, file: &str) {
        let (name, text) = file.split_once(" = ").or(file.split_once(" -> ")).unwrap_or((file, ""));
        let path = self.path(name);
        fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        match text {
            _ if file.contains(" -> ") => symlink(text, path).unwrap(),
            "" => fs::write(path, format!("text of {name}\n")).unwrap(),
            text => fs::write(path, text).unwrap(),
        }
    }

    pub fn path(&self, name: &str) -> String {
        format!("{}/project/{name}", self.base)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(["HOME", "TMPDIR"].map(|name| (name, self.variable(name).unwrap()))).stdin(Stdio::null());
        command
    }

    /// Really runs it.
    pub fn run(&self, script: &str) -> bool {
        self.command("bash").args(["-c", script]).current_dir(self.path("")).output().unwrap().status.success()
    }

    pub fn guard(&self, settings: Value) -> Guarded<'_> {
        Guarded::new(settings, &self.place, self)
    }
}

/// What the host keeps for a session.
pub struct Guarded<'a> {
    pub settings: GuardSettings,
    pub project: Project,
    disk: &'a dyn Disk,
}

impl<'a> Guarded<'a> {
    pub fn new(settings: Value, place: &Place, disk: &'a dyn Disk) -> Self {
        let (settings, problems) = toolflow::config::read(json!({ "guard": settings }));
        assert_eq!(problems, [""; 0]);
        Self { settings: settings.guard, project: Project { place: place.clone(), allowed: Vec::new() }, disk }
    }

    pub fn now(&self) -> Guard<'_> {
        Guard::new(&self.settings, &self.project, self.disk)
    }

    pub fn allow(&mut self, typed: &str) -> Result<String, String> {
        let allowance = self.now().allowance(typed)?;
        self.project.allowed.extend(allowance.keys);
        Ok(allowance.shown)
    }

    /// The reason for a refusal, or else `allow` if the call was shown to be harmless, or else `watch`.
    pub fn verdict(&self, call: &ToolCall) -> String {
        let analysis = shell::analyse(call, &self.project.place, self.disk);
        match self.now().check(&analysis) {
            Some(refusal) => refusal.reason,
            None if analysis.is_read_only() || analysis.is_exact => "allow".into(),
            None => "watch".into(),
        }
    }
}

pub fn call(tool: &str, input: Value) -> ToolCall {
    ToolCall { tool: tool.into(), input: input.to_string(), read_only: false, shell_prefix: None }
}

pub fn bash(command: &str) -> ToolCall {
    call("bash", json!({ "command": command }))
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.base);
    }
}

fn kind(of: fs::FileType) -> Kind {
    match () {
        () if of.is_symlink() => Kind::Link,
        () if of.is_dir() => Kind::Folder,
        () => Kind::File,
    }
}

/// Lists and reads nothing outside the sandbox, wherever a mangled command points.
impl Disk for Sandbox {
    fn entry(&self, path: &str) -> Option<Entry> {
        let metadata = fs::symlink_metadata(path).ok()?;
        Some(Entry {
            kind: kind(metadata.file_type()),
            bytes: metadata.len() as f64,
            age_seconds: metadata.modified().ok()?.elapsed().unwrap_or_default().as_secs_f64(),
            executable: metadata.permissions().mode() & 0o100 != 0,
            target: fs::read_link(path).ok().map(|target| target.display().to_string()),
        })
    }

    fn list(&self, folder: &str) -> Vec<(String, Kind)> {
        let entries = fs::read_dir(folder).into_iter().filter(|_| folder.starts_with(&self.base)).flatten().flatten();
        entries.map(|entry| (entry.file_name().display().to_string(), kind(entry.file_type().unwrap()))).collect()
    }

    fn read(&self, path: &str) -> Option<String> {
        (path.starts_with(&self.base) && Path::new(path).is_file())
            .then(|| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into()))?
    }

    fn variable(&self, name: &str) -> Option<String> {
        match name {
            "HOME" => Some(self.place.home.clone()),
            "TMPDIR" => Some(format!("{}/tmp", self.base)),
            _ => None,
        }
    }

    fn ask(&self, folder: &str, program: &str, arguments: &[String]) -> Option<String> {
        folder.strip_prefix(&self.base)?;
        let output = self.command(program).args(arguments).current_dir(folder).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
    }
}
