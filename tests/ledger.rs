use toolflow::ledger::savings::{Deed, Errand, Happening, ModelRequest, Tally, tally};
use toolflow::usage::Usage;

const PRICES: Usage = Usage { input: 10.0, cache_read: 1.0, cache_write: 12.5, output: 50.0 };

fn asked(input: f64, cache_read: f64) -> ModelRequest {
    let usage = Usage { input, cache_read, cache_write: 0.0, output: 10.0 };
    ModelRequest { usage, prices: Some(PRICES), limit: Some(100_000.0), errand: None }
}

fn request(input: f64, cache_read: f64) -> Deed {
    Deed::Request(asked(input, cache_read))
}

fn of_branch(deeds: impl IntoIterator<Item = Deed>) -> Tally {
    let happening = |(at, deed): (usize, Deed)| Happening { after: at.checked_sub(1), is_inherited: false, deed };
    tally(&deeds.into_iter().enumerate().map(happening).collect::<Vec<_>>())
}

#[track_caller]
fn check(deeds: impl IntoIterator<Item = Deed>, tokens: f64, microdollars: f64) {
    let tally = of_branch(deeds);
    assert_eq!((tally.net(), tally.microdollars), (tokens, microdollars));
}

#[test]
fn a_saving_is_worth_the_full_price_once_and_the_cache_price_after() {
    let deeds = [request(1000.0, 0.0), Deed::CacheHit(500.0), request(100.0, 1000.0), request(100.0, 1100.0)];
    check(deeds, 1000.0, 500.0 * 10.0 + 500.0);
    // This provider has no cache.
    check([request(1000.0, 0.0), Deed::CacheHit(500.0), request(1100.0, 0.0), request(1200.0, 0.0)], 1000.0, 10_000.0);
}

#[test]
fn a_hand_off_that_breaks_the_cache_can_save_tokens_and_lose_money() {
    let start = || [request(1000.0, 0.0), request(4000.0, 1000.0)];
    let hand_off = [Deed::Dropped(1000.0), Deed::HandOff, request(4000.0, 0.0)];
    check(start().into_iter().chain(hand_off), 1000.0, 5000.0 - 40_000.0);
}

#[test]
fn a_turn_for_toolflows_sake_costs_its_whole_request() {
    let errand = Deed::Request(ModelRequest { errand: Some(Errand::OwnTool), ..asked(100.0, 1000.0) });
    check([request(1000.0, 0.0), Deed::CacheHit(500.0), errand], -1100.0, -1000.0 - 1000.0 - 500.0);
}

#[test]
fn savings_end_where_pi_compacts_or_would_have() {
    assert_eq!(of_branch([Deed::CacheHit(500.0), request(9.0, 0.0), Deed::Compaction, request(9.0, 0.0)]).net(), 500.0);
    let deeds = [Deed::CacheHit(60_000.0), request(30_000.0, 0.0), request(50_000.0, 0.0), request(9.0, 0.0)];
    assert_eq!(of_branch(deeds).net(), 60_000.0);
}

#[test]
fn a_branch_has_only_its_own_past() {
    let happening = |after, deed| Happening { after, is_inherited: false, deed };
    let tree = [
        happening(None, request(9.0, 0.0)),
        happening(Some(0), Deed::CacheHit(500.0)),
        happening(Some(1), request(9.0, 0.0)),
        happening(Some(0), request(9.0, 0.0)),
    ];
    assert_eq!(tally(&tree).net(), 500.0);
}

#[test]
fn doing_nothing_saves_nothing_whatever_the_cache_did() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..500 {
        let mut tokens = || f64::from(random.u32(..3) * random.u32(..50_000));
        let deeds = [(); 8].map(|()| {
            let usage = Usage { input: tokens(), cache_read: tokens(), cache_write: tokens(), output: tokens() };
            Deed::Request(ModelRequest { usage, ..asked(0.0, 0.0) })
        });
        check(deeds, 0.0, 0.0);
    }
}
