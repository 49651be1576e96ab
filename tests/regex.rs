use toolflow::regex::{Flags, Regex};

#[test]
fn a_match_is_the_leftmost_and_the_first_alternative() {
    let find = |source, text: &str| Regex::new(source, Flags::default(), 1 << 18).unwrap().find(text.as_bytes());
    assert_eq!(find("a+", "baaab aaaa"), Some(1..4));
    assert_eq!(find("a|ab", "cab"), Some(1..2));
    assert_eq!(find(r"\bé\w$", "aéb"), Some(1..4));
    assert_eq!(find("$", "ab"), Some(2..2));
    assert_eq!(find("^b", "a\nb"), None);
}

#[test]
fn a_search_from_a_place_sees_what_stands_before_it() {
    let regex = Regex::new("^b+$", Flags { multi_line: true, crlf: true, ignore_case: true }, 1 << 18).unwrap();
    assert_eq!(regex.shortest_match_at(b"ab\r\nBb\r\n", 1), Some(6));
}

#[test]
fn a_pattern_with_more_states_than_the_cache_holds_still_matches() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut text: Vec<u8> = (0..200_000).map(|_| b"ab"[random.usize(..2)]).collect();
    let regex = Regex::new("a[ab]{30}c", Flags::default(), 1 << 18).unwrap();
    assert!(!regex.is_match(&text));
    text.extend(format!("a{}c", "b".repeat(30)).bytes());
    assert!(regex.is_match(&text));
}

#[test]
fn a_pattern_past_the_limit_is_refused() {
    assert_eq!(Regex::new("(a{999}){999}", Flags::default(), 1 << 18).unwrap_err(), "it is too large");
}
