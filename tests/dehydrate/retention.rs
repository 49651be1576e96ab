use toolflow::dehydrate::{ArchivedLog, DehydrateSettings, expired};

/// Each log is its megabytes and its age in days, and is named by its index.
fn check(logs: &[(u64, f64)], expected: &[&str]) {
    let logs = logs.iter().enumerate().map(|(index, &(megabytes, days))| ArchivedLog {
        name: index.to_string(),
        bytes: megabytes * 1_000_000,
        age_seconds: days * 86_400.0,
    });
    assert_eq!(expired(logs.collect(), &DehydrateSettings::default().archive), expected);
}

#[test]
fn logs_go_by_age_and_then_oldest_first_by_size() {
    check(&[(1, 6.9), (1, 7.1)], &["1"]);
    check(&[(1, 30.0)], &["0"]);
    check(&[(200, 3.0), (200, 1.0), (200, 2.0), (1, 4.0)], &["0", "3"]);
    check(&[(1000, 0.5), (1, 1.0)], &["1"]);
}

#[test]
fn a_log_that_was_just_named_to_the_model_stays() {
    check(&[(1000, 0.0), (1000, 0.001), (1000, 0.5)], &["2"]);
}
