use super::corpus::cases;
use super::{check, passes, shell};

const ERROR: &str = "src/cart.c:7:3: error: 'total' undeclared";

#[test]
fn odd_bytes_give_a_clean_quote() {
    let table: [(&[u8], &str); 9] = [
        (b"\x1b[1;31merror\x1b[0m: no \x1b]8;;file:///x\x1b\\link\x1b]8;;\x07 here\x1b(B", "error: no link here"),
        (b"error: nul\0\0 bytes", "error: nul bytes"),
        (b"error: bad \xff\xfe bytes", "error: bad \u{fffd}\u{fffd} bytes"),
        (b"error: c1 \xc2\x9b2J", "error: c1 2J"),
        (b"error: cut off \x1b[3", "error: cut off"),
        (b"\xef\xbb\xbferror: after a mark\r\r", "error: after a mark"),
        (b" 10%|#  |\r 90%|###|\r\x1b[Kerror: disk full", "error: disk full"),
        (b"error: painted over\r 50%|##  |\r100%|####|", "error: painted over 100%|####|"),
        ("错误：找不到文件 価格.csv".as_bytes(), "错误：找不到文件 価格.csv"),
    ];
    for (raw, quoted) in table {
        let log = [passes(60).as_bytes(), raw, b"\n", passes(60).as_bytes()].concat();
        check(shell("make", 2).digest(log), &[&format!("\n{quoted}")], &["\x1b", "\0", "\r"]);
    }
}

#[test]
fn line_ends_and_colours_do_not_change_the_quotes() {
    let lines =
        |digest: String| digest.lines().filter(|line| line.contains("rror")).map(String::from).collect::<Vec<_>>();
    for case in cases().iter().filter(|case| ["mypy-errors-among-notes", "go-test-panic"].contains(&case.id.as_str())) {
        let clean = String::from_utf8(case.output()).unwrap();
        for variant in [clean.replace('\n', "\r\n"), clean.replace('\n', "\x1b[0m\n\x1b[2m")] {
            assert_eq!(case.digest_of(variant.as_bytes()).map(lines), case.digest_of(clean.as_bytes()).map(lines));
        }
    }
}

#[test]
fn an_error_inside_one_huge_line_is_found() {
    for filler in ["x", "語", "50%\r"] {
        let half = filler.repeat(3_000_000 / filler.len());
        let digest = shell("make", 2).digest(format!("{half} {ERROR} {half}"));
        assert!(digest.as_ref().unwrap().len() < 8000, "{filler}");
        check(digest, &[ERROR, "L1:"], &[]);
    }
}

#[test]
fn a_log_of_nothing_but_distinct_errors_stays_within_budget_and_says_so() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || (0..9).map(|_| random.lowercase()).collect::<String>();
    let log: String = (0..100_000).map(|_| format!("error: {} {}\n", word(), word())).collect();
    let digest = shell("make", 2).digest(&log);
    assert!(toolflow::tokens::estimate(digest.as_ref().unwrap()) < 2200);
    check(digest, &[log.lines().next().unwrap(), "other errors", "too many distinct errors"], &[]);
}

#[test]
fn empty_and_blank_output_do_no_harm() {
    assert_eq!(shell("false", 1).digest(""), None);
    check(shell("make", 2).digest("\n".repeat(100_000)), &["100000 of 100000 lines"], &[]);
}
