//! Every number that ranks lines. examples/tune.rs searches for better ones; docs/benchmarks.md has the method.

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
    diagnostic = 0.6 in 0.5..=1.0,
    logged = 0.6 in 0.3..=1.0,
    bare_heading = 0.5 in 0.3..=0.9,
    diff = 0.5 in 0.1..=1.0,
    hint = 0.25 in 0.05..=0.7,
    warning = 0.1 in 0.02..=0.4,
    /// The share of the remaining doubt that red colour removes.
    red = 0.4 in 0.05..=1.0,
    /// Hints and warnings are divided by the number of lines like them, to this power.
    common_finding = 0.5 in 0.05..=1.5,
    /// Findings are measured against the log's best, taken to be at least this.
    least_best = 0.4 in 0.1..=1.0,

    // Where in the log a finding stands. The end of the first failed step is 1.
    before_step = 0.15 in 0.01..=0.8,
    after_step = 0.08 in 0.01..=0.5,
    later_step = 0.7 in 0.2..=1.0,
    /// Far from the step's end. A cause often stands at the very top, so this stays high.
    far = 0.7 in 0.55..=1.0,
    near_lines = 150.0 in 20.0..=1000.0,

    // Findings alike to an earlier one.
    alike_named = 0.7 in 0.5..=1.0,
    alike_folded = 0.3 in 0.05..=0.6,
    alike_decay = 0.6 in 0.3..=0.9,
    alike_details = 0.3 in 0.1..=0.8,

    // How far each kind of line carries the reader from a finding. An ordinary line is 1.
    stride_blank = 0.7 in 0.05..=3.0,
    stride_frame = 0.3 in 0.02..=1.0,
    stride_red = 0.3 in 0.02..=1.0,
    stride_indented = 0.5 in 0.05..=1.0,
    stride_common = 1.5 in 0.3..=5.0,
    stride_warning = 1.5 in 0.3..=5.0,
    stride_progress = 3.0 in 0.5..=10.0,
    stride_pass = 6.0 in 1.0..=20.0,

    // Worth falls by a factor of e over these distances.
    reach = 8.0 in 2.0..=40.0,
    diff_reach = 20.0 in 4.0..=80.0,
    lead_up_reach = 2.5 in 0.5..=15.0,
    ending_reach = 10.0 in 2.0..=60.0,

    // What a finding lends to its parts and its surroundings.
    next_message = 0.9 in 0.7..=1.0,
    logged_detail = 0.7 in 0.3..=1.0,
    place = 0.9 in 0.8..=1.0,
    next_place = 0.65 in 0.4..=0.9,
    enclosing = 0.3 in 0.05..=0.9,
    lead_up = 0.4 in 0.05..=1.0,
    lead_up_inside = 0.7 in 0.1..=1.0,

    // The end of a failed step.
    ending = 0.8 in 0.3..=1.5,
    ending_explained = 0.35 in 0.05..=1.0,
    totals = 0.8 in 0.7..=1.0,
    earlier_totals = 0.7 in 0.5..=0.85,
    verdict = 0.8 in 0.5..=1.0,
    command = 0.3 in 0.1..=1.0,
    last_line = 0.1 in 0.01..=0.5,

    // The share of its surroundings' worth that each kind of line takes.
    value = 0.95 in 0.8..=1.2,
    telling = 0.8 in 0.3..=1.0,
    plain = 0.6 in 0.2..=1.0,
    frame = 0.5 in 0.1..=1.0,
    source = 0.45 in 0.1..=1.0,
    note = 0.4 in 0.1..=1.0,
    warning_detail = 0.3 in 0.05..=1.0,
    library = 0.15 in 0.02..=0.4,
    progress = 0.15 in 0.02..=0.7,
    advice = 0.08 in 0.01..=0.25,
    pass = 0.05 in 0.01..=0.15,
    /// A line is divided by the number of lines like it, to this power.
    common_line = 0.15 in 0.01..=0.8,

    // The price that a line's worth must meet. It climbs from the lowest to the highest as tokens are spent.
    lowest_price = 0.08 in 0.01..=0.3,
    highest_price = 0.45 in 0.2..=0.55,
    /// The tokens spent at which the price is halfway, for a log of 100 KB.
    halfway = 900.0 in 200.0..=3000.0,
    /// The halfway point grows with the log's size, to this power.
    size_effect = 0.4 in 0.05..=1.0,
    /// The price of a line grows with its tokens, to this power.
    length_effect = 0.3 in 0.05..=0.8,
}
