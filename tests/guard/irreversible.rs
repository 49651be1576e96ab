//! What no undo could take back. Nothing here is run.

use serde_json::json;
use toolflow::shell::{self, Destructive};

use crate::sandbox::{Sandbox, bash};

#[test]
fn what_cannot_be_undone_is_refused_until_the_user_allows_it() {
    let sandbox = Sandbox::with(&[
        "a",
        "src/b",
        "data/small",
        "dist/x",
        "../home/papers/thesis.md",
        "../home/bin/tool",
        "../home/.cache/pip/x",
        "../home/go/pkg/mod/x",
        "../home/envs/a/pyvenv.cfg",
        "../home/other/.git/HEAD",
        "../home/other/.gitignore = dist/\n",
        "../home/other/dist/x",
        "../home/other/src/x",
        "../tmp/try/x",
        "link -> ../home/papers",
        "wipe.py = import shutil, os\nshutil.rmtree('../home/papers')\n",
    ]);
    for file in ["data/model.bin", "dist/huge.bin", "../tmp/try/huge.bin"] {
        std::fs::File::create(sandbox.path(file)).unwrap().set_len(65 << 20).unwrap();
    }
    for (command, expected) in [
        ("cd .. && rm -rf project", "delete the whole project"),
        ("rm -rf ./*", "empty the whole project"),
        ("rm -rf ~", "/home."),
        ("rm -rf ~/papers", "/papers."),
        ("rm -f ~/papers/*", "empty /"),
        ("rm -rf link/", "/papers."),
        ("find ~/papers -delete", "/papers."),
        ("python3 wipe.py", "/papers."),
        ("rm -r ~/bin", "/bin."),
        ("rm -r ~/other/src", "/src."),
        ("rm -rf $TMPDIR", "/tmp."),
        ("rm -r data", "delete data."),
        ("rm data/model.bin", "delete data/model.bin."),
        ("git push -fu origin main", "force-push"),
        ("git -C . push origin +main", "force-push"),
        ("git push --force-with-lease --force", "force-push"),
        ("git push --mirror", "force-push"),
        ("git push --force-with-lease; git push -f --dry-run; git push -o +x", "watch"),
        ("rm -rf a src dist link data/small ~/papers/thesis.md ~/missing", "watch"),
        ("rm -rf ~/.cache/pip ~/go/pkg/mod ~/envs/a ~/other/dist $TMPDIR/try", "watch"),
        ("mkdir ~/new && touch ~/new/a && rm -r ~/new; mv ~/papers ~/old", "watch"),
    ] {
        let mut guard = sandbox.guard(json!({}));
        let verdict = guard.verdict(&bash(command));
        assert!(verdict.lines().next().unwrap().contains(expected), "{command}: {verdict}");
        for (_, typed) in verdict.lines().filter_map(|line| line.split_once("/toolflow allow ")) {
            guard.allow(typed).unwrap();
        }
        assert_eq!(guard.verdict(&bash(command)), "watch", "{command}");
    }
}

#[test]
fn calls_that_delete_reset_or_force_push_are_marked() {
    use Destructive::{Delete, ForcePush, Reset};
    let sandbox = Sandbox::with(&["a", "t.sh = mkdir own; rm -r own\n"]);
    for (command, expected) in [
        ("ls && rm -rf $(mystery)", Some(Delete)),
        ("find . -name a -delete", Some(Delete)),
        ("git clean -fd", Some(Delete)),
        ("git stash drop", Some(Delete)),
        ("git branch -D x", Some(Delete)),
        ("git push origin :x", Some(Delete)),
        ("rm a; git reset --hard", Some(Reset)),
        ("git checkout .", Some(Reset)),
        ("git checkout HEAD -- gone", Some(Reset)),
        ("git restore a", Some(Reset)),
        ("git push --force-with-lease=main; rm a", Some(ForcePush)),
        ("git checkout main; git checkout -b x origin/x; git push; git clean -n; echo rm a; mv a b; sh t.sh", None),
    ] {
        assert_eq!(shell::analyse(&bash(command), &sandbox.place, &sandbox).destructive, expected, "{command}");
    }
}
