use toolflow::context::cost::Usage;
use toolflow::inspect::stats::{self, StatsFacts};
use toolflow::ledger::book::{self, Book};
use toolflow::ledger::events::SessionEvent::{self, *};
use toolflow::ledger::events::{CompactionRule, EventNode, ModelRequest, RequestPurpose};
use toolflow::ledger::savings::tally;
use toolflow::ledger::tally::Tally;

const PRICES: Usage = Usage { input: 10.0, cache_read: 1.0, cache_write: 12.5, output: 50.0 };

fn asked(input: f64, cache_read: f64) -> ModelRequest {
    let usage = Usage { input, cache_read, cache_write: 0.0, output: 10.0 };
    let compaction = Some(CompactionRule { limit: 100_000.0, kept: 20_000.0 });
    ModelRequest { usage, prices: Some(PRICES), compaction, ..ModelRequest::default() }
}

fn request(input: f64, cache_read: f64) -> SessionEvent {
    Request(asked(input, cache_read))
}

fn branch(events: impl IntoIterator<Item = SessionEvent>) -> Vec<EventNode> {
    events.into_iter().enumerate().map(|(index, event)| EventNode { parent: index.checked_sub(1), event }).collect()
}

fn net(events: impl IntoIterator<Item = SessionEvent>) -> f64 {
    tally(&branch(events), 0).saved.net()
}

#[track_caller]
fn check(events: impl IntoIterator<Item = SessionEvent>, tokens: f64, microdollars: f64) {
    let tally = tally(&branch(events), 0);
    assert_eq!((tally.saved.net(), tally.microdollars), (tokens, microdollars));
}

#[test]
fn a_saving_is_worth_the_full_price_once_and_the_cache_price_after() {
    let events = [request(1000.0, 0.0), CacheHit(500.0), request(100.0, 1000.0), request(100.0, 1100.0)];
    check(events, 1000.0, 500.0 * 10.0 + 500.0);
    // This provider has no cache.
    check([request(1000.0, 0.0), CacheHit(500.0), request(1100.0, 0.0), request(1200.0, 0.0)], 1000.0, 10_000.0);
}

#[test]
fn an_edit_pays_for_the_cache_that_it_breaks_unless_that_was_lost_anyway() {
    let events = |edit| [request(1000.0, 0.0), request(4000.0, 1000.0), edit, request(4000.0, 0.0)];
    check(events(HandOff(1000.0)), 1000.0, 5000.0 - 40_000.0);
    check(events(Shed { saved: 1000.0, was_free: false }), 1000.0, 5000.0 - 40_000.0);
    check(events(Shed { saved: 1000.0, was_free: true }), 1000.0, 10_000.0);
}

#[test]
fn a_turn_for_toolflows_sake_costs_its_whole_request() {
    for purpose in [RequestPurpose::OwnTool, RequestPurpose::ReadBack] {
        let extra = Request(ModelRequest { purpose, ..asked(100.0, 1000.0) });
        check([request(1000.0, 0.0), CacheHit(500.0), extra], -1100.0, -1000.0 - 1000.0 - 500.0);
    }
}

#[test]
fn savings_end_where_pi_compacts_or_would_have() {
    assert_eq!(net([CacheHit(500.0), request(9.0, 0.0), Compaction, request(9.0, 0.0)]), 500.0);
    assert_eq!(net([CacheHit(60_000.0), request(30_000.0, 0.0), request(50_000.0, 0.0), request(9.0, 0.0)]), 60_000.0);
    // Pi alone would be down to 21,000 tokens.
    let shed = Shed { saved: 60_000.0, was_free: false };
    assert_eq!(net([request(1000.0, 0.0), shed, request(30_000.0, 0.0), request(50_000.0, 0.0)]), 60_000.0 - 29_000.0);
}

#[test]
fn a_branch_has_only_its_own_past() {
    let mut tree = branch([request(9.0, 0.0), CacheHit(500.0), request(9.0, 0.0)]);
    tree.push(EventNode { parent: Some(0), event: request(9.0, 0.0) });
    assert_eq!(tally(&tree, 0).saved.net(), 500.0);
}

#[test]
fn doing_nothing_saves_nothing_whatever_the_cache_did() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..500 {
        let mut tokens = || f64::from(random.u32(..3) * random.u32(..50_000));
        let events = [(); 8].map(|()| {
            let usage = Usage { input: tokens(), cache_read: tokens(), cache_write: tokens(), output: tokens() };
            Request(ModelRequest { usage, ..asked(0.0, 0.0) })
        });
        check(events, 0.0, 0.0);
    }
}

#[test]
fn stats_lead_with_one_sentence() {
    let free = || Request(ModelRequest { prices: None, ..asked(1000.0, 0.0) });
    let cases = [
        (
            CacheHit(1050.0),
            request(1000.0, 0.0),
            "saved about $0.0105 in this session, 50% of what Pi alone would have cost.",
        ),
        (
            CacheHit(3000.0),
            free(),
            "saved about 3,000 input tokens in this session, 75% of what Pi alone would have sent.",
        ),
        (Added(200.0), free(), "added about 200 input tokens to this session, 25% more than Pi alone would have sent."),
        (Added(1.0), free(), "has sent about as much as it would have without ToolFlow."),
    ];
    for (event, request, expected) in cases {
        let report =
            stats::report(&StatsFacts { nodes: branch([event, request]), ..StatsFacts::default() }).to_string();
        assert!(report.lines().next().unwrap().ends_with(expected), "{report}");
    }
}

#[test]
fn condensing_bounds_the_ledger_and_keeps_the_totals() {
    const DAY: f64 = 86_400.0;
    let mut random = fastrand::Rng::with_seed(5);
    let (mut lines, mut all, mut here) = (String::new(), Tally::default(), Tally::default());
    for day in 0..900 {
        let part = tally(&branch([CacheHit(random.u32(..999).into()), request(random.u32(..9999).into(), 0.0)]), 0);
        for project in ["here".into(), format!("once {day}")] {
            lines += &(book::line(&project, part, f64::from(day) * DAY) + "\r\n");
        }
        (all, here) = (all.plus(&part).plus(&part), here.plus(&part));
        if day % 100 == 99 {
            lines = Book::read(&format!("\u{feff}{lines}{{\"v\":2,\"pro")).condensed(f64::from(day) * DAY);
            assert!(lines.len() < 110_000);
        }
    }
    let book = Book::read(&lines);
    assert_eq!((book.all_time(), book.project("here"), book.unreadable.len()), (all, here, 0));
}
