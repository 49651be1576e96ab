//! Merging and planning, over files in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;

use toolflow::changes::{Blobs, FileChange, Plan, PlanPurpose, Present, ReasonLeft, Version, merge, plan};
use toolflow::shell::Kind;

/// A text is its own id, so every content is kept but those that say otherwise.
#[derive(Default)]
struct Texts(RefCell<usize>);

impl Blobs for Texts {
    fn read(&self, id: &str) -> Option<Vec<u8>> {
        (!id.contains("pruned")).then(|| id.into())
    }

    fn write(&self, content: &[u8]) -> String {
        *self.0.borrow_mut() += 1;
        String::from_utf8(content.into()).unwrap()
    }
}

type Files = BTreeMap<String, String>;

fn file(text: Option<&str>) -> Option<Version> {
    text.map(|text| Version { kind: Kind::File, id: text.into(), mode: 0o644, owner: (0, 0), inode: None })
}

fn change(path: &str, before: Option<&str>, after: Option<&str>) -> FileChange {
    FileChange { path: path.into(), before: file(before), after: file(after), ..FileChange::default() }
}

/// Takes the changes back in `files`.
fn take_back(changes: &[FileChange], files: &mut Files, purpose: PlanPurpose, texts: &Texts) -> Plan {
    let present = |(path, text): (&String, &String)| Present {
        path: path.clone(),
        version: file(Some(text)),
        is_open: path.contains("open"),
        ..Present::default()
    };
    let plan = plan(changes.to_vec(), &files.iter().map(present).collect::<Vec<_>>(), purpose, texts);
    for step in &plan.steps {
        match &step.after {
            Some(version) => files.insert(step.path.clone(), version.id.clone()),
            None => files.remove(&step.path),
        };
    }
    plan
}

#[test]
fn edits_merge_unless_they_overlap() {
    for (base, ours, theirs, expected) in [
        ("a|b|c|", "A|b|c|", "a|b|C|", Some("A|b|C|")),
        ("a|b|", "A|b|", "a|B|", Some("A|B|")),
        ("a|b|", "a|b|c|", "a|", Some("a|c|")),
        ("a|b|c|", "A|b|c|", "A|b|C|", Some("A|b|C|")),
        ("a\r|b\r|", "A\r|b\r|", "a\r|", Some("A\r|")),
        ("a|b|", "a|X|", "a|Y|", None),
        ("a|", "a|x|", "a|y|", Some("a|y|x|")),
        ("a|b|", "a|x|b|", "a|y|z|b|", Some("a|y|z|x|b|")),
        ("a|", "a|y|x|", "a|y|", Some("a|y|x|")),
        ("a|", "a|y|", "a|y|z|", Some("a|y|z|")),
        ("a|", "a|x|", "a|y", None),
        ("a|b|c|d|", "a|b|x|c|d|", "a|d|", None),
        ("a|b|", "a|b|c|", "a|B", None),
        ("\0|a|b|", "\0|A|b|", "\0|a|B|", None),
    ] {
        let [base, ours, theirs] = [base, ours, theirs].map(|text| text.replace('|', "\n").into_bytes());
        let merged = merge(&base, &ours, &theirs).map(|bytes| String::from_utf8(bytes).unwrap().replace('\n', "|"));
        assert_eq!(merged.as_deref(), expected);
    }
}

#[test]
fn what_cannot_be_taken_back_whole_is_left() {
    use ReasonLeft::*;
    let edit = |path| change(path, Some("old"), Some("new"));
    for (purpose, changes, expected) in [
        (PlanPurpose::Rollback, vec![edit("/open.log"), edit("/a.db")], vec![InUse]),
        (PlanPurpose::Remedy, vec![edit("/a.db"), change("/b.db", Some("old"), None)], vec![Database]),
        (PlanPurpose::Remedy, vec![change("/a", Some("SQLite format 3\0"), Some("new"))], vec![Database]),
        (PlanPurpose::AgreedRemedy, vec![edit("/a.db")], vec![]),
        (
            PlanPurpose::Rollback,
            vec![edit("/a.db"), change("/a.db-wal", Some("pruned"), None)],
            vec![NoCopy, Incomplete],
        ),
        (
            PlanPurpose::Rollback,
            vec![edit("/x/.git/HEAD"), edit("/x/.git/open"), edit("/x/a")],
            vec![InUse, Incomplete],
        ),
        (
            PlanPurpose::Rollback,
            vec![change("/from", Some("pruned"), None), change("/to", None, Some("pruned"))],
            vec![NoCopy; 2],
        ),
    ] {
        let mut files = changes.iter().filter_map(|it| Some((it.path.clone(), it.after.clone()?.id))).collect();
        let plan = take_back(&changes, &mut files, purpose, &Texts::default());
        assert_eq!(plan.left.into_iter().map(|left| left.reason).collect::<Vec<_>>(), expected, "{changes:?}");
    }
}

/// Every line that is written says whose it is, and is unique.
#[test]
fn no_line_of_the_users_is_lost_and_none_of_the_agents_stays() {
    let texts = Texts::default();
    let mut conflicts = 0;
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let original = |name: &str| (format!("/{name}"), (0..20).map(|line| format!("user {name} {line}\n")).collect());
        let mut files: Files = ["a", "b"].map(original).into();
        let (mut changes, mut removed_by_user, mut written_by_user) = (Vec::new(), Vec::new(), files.clone());
        for step in 0..random.usize(1..10) {
            let (who, path) = (["user", "agent"][random.usize(..2)], ["/a", "/b", "/c"][random.usize(..3)]);
            let before = files.remove(path);
            let mut lines: Vec<_> =
                before.iter().flat_map(|text| text.split_inclusive('\n')).map(String::from).collect();
            let start = random.usize(..=lines.len());
            let is_deleted = random.u8(..10) == 0;
            let range = if is_deleted { 0..lines.len() } else { start..lines.len().min(start + random.usize(..3)) };
            let count = if is_deleted { 0 } else { random.usize(..3) };
            let added: Vec<_> = (0..count).map(|line| format!("{who} {step} {line}\n")).collect();
            let removed: Vec<_> = lines.splice(range, added.clone()).collect();
            files.extend((!is_deleted).then(|| (path.to_string(), lines.concat())));
            if who == "agent" {
                changes.push(change(path, before.as_deref(), files.get(path).map(String::as_str)));
            } else {
                removed_by_user.extend(removed);
                written_by_user.entry(path.into()).or_default().extend(added);
            }
        }

        let before_rollback = files.clone();
        let plan = take_back(&changes, &mut files, PlanPurpose::Rollback, &texts);
        for path in ["/a", "/b", "/c"] {
            if plan.left.iter().any(|left| left.path == path) {
                conflicts += 1;
                assert_eq!(files.get(path), before_rollback.get(path), "seed {seed}");
                continue;
            }
            let lines = |files: &Files| {
                files.get(path).iter().flat_map(|text| text.split_inclusive('\n')).map(String::from).collect()
            };
            let [mut found, mut expected]: [Vec<_>; 2] = [lines(&files), lines(&written_by_user)];
            expected.retain(|line| !removed_by_user.contains(line));
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "seed {seed}, {path}");
        }
        take_back(&plan.steps, &mut files, PlanPurpose::Rollback, &texts);
        assert_eq!(files, before_rollback, "seed {seed}");
    }
    assert!(conflicts > 100 && *texts.0.borrow() > 500, "{conflicts} conflicts, {:?} merges", texts.0);
}
