use toolflow::store::{Kept, Limits, expired};

/// Each item is its megabytes and its age in days, and is named by its index.
#[track_caller]
fn check(items: &[(u64, f64)], in_use: &[usize], expected: &[&str]) {
    let items = items.iter().enumerate().map(|(index, &(megabytes, days))| Kept {
        path: index.to_string(),
        bytes: megabytes * 1_000_000,
        age_seconds: days * 86_400.0,
        in_use: in_use.contains(&index),
    });
    assert_eq!(expired(items.collect(), Limits { max_age_days: 7.0, max_megabytes: Some(500.0) }), expected);
}

#[test]
fn items_go_by_age_and_then_oldest_first_by_size() {
    check(&[(1, 6.9), (1, 7.1)], &[], &["1"]);
    check(&[(1, 30.0)], &[], &["0"]);
    check(&[(200, 3.0), (200, 1.0), (200, 2.0), (1, 4.0)], &[], &["0", "3"]);
    check(&[(1000, 0.5), (1, 1.0)], &[], &["1"]);
    check(&[(200, 1.0), (200, 1.0), (200, 1.0)], &[], &["2"]);
}

#[test]
fn what_was_just_named_to_the_model_stays() {
    check(&[(1000, 0.0), (1000, 0.001), (1000, 0.5)], &[], &["2"]);
}

#[test]
fn what_is_in_use_stays_and_counts_towards_the_cap() {
    check(&[(50, 1.0), (200, 2.0), (400, 30.0)], &[2], &["1"]);
    check(&[(900, 1.0), (900, 2.0)], &[0, 1], &[]);
}
