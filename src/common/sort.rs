//! The engine's only sort. The standard one is compiled anew for each call, at about 7 kB of the module a time.

use std::cmp::Ordering;

/// Stable.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (at, from) in swaps(items.len(), &|a, b| compare(&items[a], &items[b])).into_iter().enumerate() {
        items.swap(at, from);
    }
}

/// Stable.
pub fn by_key<T, Key: Ord>(items: &mut [T], key: impl Fn(&T) -> Key) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    for at in 0..length {
        // An item that stood before this place has been swapped away.
        while order[at] < at {
            order[at] = order[order[at]];
        }
    }
    order
}
