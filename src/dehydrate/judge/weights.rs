//! The numbers that rank the lines of a failure. examples/tune.rs searches for better ones; docs/benchmarks.md has the method.

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $least:literal..=$most:literal,)*) => {
        #[derive(Clone, Debug)]
        pub struct Weights { $($(#[$doc])* pub $name: f32),* }

        impl Default for Weights {
            fn default() -> Self {
                Self { $($name: $value),* }
            }
        }

        #[cfg(not(target_arch = "wasm32"))]
        impl Weights {
            /// Each weight with its name, and the range within which it keeps its meaning.
            pub fn knobs(&mut self) -> Vec<(&'static str, &mut f32, std::ops::RangeInclusive<f32>)> {
                vec![$((stringify!($name), &mut self.$name, $least..=$most)),*]
            }
        }
    };
}

weights! {
    // How sure each kind of finding is. An error with a place, or a failed test with a message, is 1.
    error = 0.8 in 0.6..=1.0,
    diagnostic = 0.5 in 0.5..=1.0,
    logged = 0.96 in 0.3..=1.0,
    bare_heading = 0.8 in 0.3..=0.9,
    diff = 0.26 in 0.1..=1.0,
    section = 0.9 in 0.1..=0.9,
    located_hint = 0.46 in 0.1..=1.0,
    located_warning = 0.32 in 0.02..=0.4,
    hint = 0.12 in 0.05..=0.7,
    warning = 0.1 in 0.02..=0.4,
    /// The share of the remaining doubt that red colour removes.
    red = 0.25 in 0.05..=1.0,
    /// Hints and warnings are divided by the number of lines like them, to this power.
    common_finding = 0.65 in 0.05..=1.5,
    /// Findings are measured against the log's best, taken to be at least this.
    least_best = 0.4 in 0.1..=1.0,

    // Where in the log a finding stands. The end of the first failed step is 1.
    before_step = 0.66 in 0.01..=0.8,
    after_step = 0.5 in 0.01..=0.5,
    later_step = 0.6 in 0.6..=1.0,
    /// Far from the step's end. A cause often stands at the very top, so this stays high.
    far = 0.7 in 0.55..=1.0,
    /// The first failure of the failed step, wherever it stands.
    first = 1.0 in 0.9..=1.0,
    near_lines = 96.0 in 20.0..=1000.0,

    // Findings alike to an earlier one.
    alike_named = 1.0 in 0.5..=1.0,
    alike_folded = 0.3 in 0.05..=0.6,
    alike_decay = 0.6 in 0.3..=0.9,
    alike_detail = 0.9 in 0.1..=0.9,

    // The share of a finding's strength that its details get, for the strongest finding and further ones.
    ci_detail = 1.6 in 0.7..=2.5,
    local_detail = 1.15 in 1.1..=1.2,
    /// Details are divided by the finding's rank, to this power.
    later_detail = 0.04 in 0.02..=0.6,
    /// Past the twelfth, a finding is divided by its rank in dozens, to this power.
    crowding = 1.0 in 0.05..=1.0,

    // How far each kind of line carries the reader from a finding. An ordinary line is 1.
    stride_blank = 1.46 in 0.05..=3.0,
    stride_frame = 0.03 in 0.02..=1.0,
    stride_red = 1.0 in 0.02..=1.0,
    stride_indented = 0.4 in 0.05..=1.0,
    stride_common = 3.12 in 0.3..=5.0,
    stride_warning = 3.37 in 0.3..=5.0,
    stride_progress = 4.55 in 0.5..=10.0,
    stride_pass = 13.18 in 1.0..=20.0,

    // Worth falls by a factor of e over these distances.
    reach = 15.75 in 2.0..=40.0,
    hint_reach = 17.58 in 1.0..=40.0,
    diff_reach = 80.0 in 4.0..=80.0,
    lead_up_reach = 8.79 in 0.5..=15.0,
    ending_reach = 13.33 in 2.0..=60.0,

    // What a finding lends to its parts and its surroundings.
    next_message = 0.9 in 0.7..=1.0,
    place = 1.0 in 0.8..=1.0,
    next_place = 0.64 in 0.4..=0.9,
    next_change = 0.9 in 0.85..=0.95,
    enclosing = 0.3 in 0.05..=0.9,
    lead_up = 0.64 in 0.05..=1.0,
    just_before = 0.69 in 0.1..=0.9,
    lead_up_inside = 0.62 in 0.1..=1.0,

    // The end of a failed step.
    ending = 1.28 in 0.3..=1.5,
    ending_explained = 0.9 in 0.05..=1.0,
    before_aftermath = 1.04 in 0.2..=1.5,
    totals = 0.8 in 0.7..=1.0,
    earlier_totals = 0.58 in 0.5..=0.85,
    verdict = 0.5 in 0.5..=1.0,
    last_line = 0.45 in 0.4..=0.6,
    /// A rare line among common ones, where no failure has a place and where one has.
    oddity = 0.6 in 0.6..=0.84,
    oddity_explained = 0.15 in 0.05..=0.4,
    /// The first line of its template, where no failure has a place.
    novelty = 0.7 in 0.3..=1.0,
    command = 0.12 in 0.1..=1.0,

    // The share of its surroundings' worth that each kind of line takes.
    value = 0.95 in 0.8..=1.2,
    telling = 1.0 in 0.3..=1.0,
    plain = 0.6 in 0.2..=1.0,
    frame = 0.81 in 0.1..=1.0,
    marked_source = 0.55 in 0.4..=1.0,
    source = 0.2 in 0.05..=0.2,
    note = 0.4 in 0.1..=1.0,
    warning_detail = 0.39 in 0.05..=1.0,
    local_warning_detail = 0.15 in 0.1..=0.3,
    repeat_detail = 0.96 in 0.05..=1.0,
    library = 0.4 in 0.02..=0.4,
    progress = 0.24 in 0.02..=0.7,
    advice = 0.25 in 0.01..=0.25,
    pass = 0.05 in 0.01..=0.15,

    // The price that a line's worth must meet. It climbs from the lowest to the highest as tokens are spent.
    lowest_price = 0.1 in 0.01..=0.3,
    highest_price = 0.47 in 0.2..=0.55,
    /// The tokens spent at which the price is halfway, for a log of 100 KB.
    halfway = 900.0 in 200.0..=3000.0,
    /// The halfway point grows with the log's size, to this power.
    size_effect = 0.25 in 0.05..=1.0,
    /// The price of a line grows with its tokens, to this power.
    length_effect = 0.3 in 0.05..=0.8,
}
