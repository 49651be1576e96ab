//! What holds of any digest, on logs spliced at random from real ones.

use super::corpus::cases;
use super::{PI_TAIL, Run, shell};

fn spliced(random: &mut fastrand::Rng, logs: &[Vec<u8>], size: usize) -> Vec<u8> {
    let mut log = Vec::new();
    while log.len() < size {
        let source = &logs[random.usize(..logs.len())];
        let start = random.usize(..source.len());
        log.extend(source[start..].iter().take(random.usize(..6000)));
        if random.u8(..20) == 0 {
            log.extend((0..random.usize(..3000)).map(|_| random.u8(..)));
        }
    }
    log
}

#[test]
fn digests_are_true_short_and_independent_of_chunking() {
    let logs: Vec<_> = cases().iter().map(|case| case.output()).collect();
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = random.usize(..if seed % 10 == 0 { 3_000_000 } else { 60_000 });
        let log = spliced(&mut random, &logs, size);
        let exit_code = random.i32(0..2);
        let digest = shell("./run", exit_code).digest(&log);
        let chunk = 1 << random.usize(4..23);
        assert!(Run { chunk, ..shell("./run", exit_code) }.digest(&log) == digest, "seed {seed}: chunks of {chunk}");

        let Some(digest) = digest else { continue };
        assert!(digest.len() < String::from_utf8_lossy(&log[log.len().saturating_sub(PI_TAIL)..]).len(), "seed {seed}");
        assert!(!digest.contains(|c: char| c.is_control() && c != '\n' && c != '\t'), "seed {seed}");
        check_quotes(&digest, &log, seed);
    }
}

/// Each quoted line stands in the log within the lines that its label gives, in the same order.
fn check_quotes(digest: &str, log: &[u8], seed: u64) {
    let lines: Vec<&[u8]> = log.split(|&byte| byte == b'\n').collect();
    let mut excerpt: &[&[u8]] = &[];
    for quote in digest.lines().skip(1) {
        let label = quote.strip_prefix('L').and_then(|label| label.strip_suffix(':'));
        let numbers: Option<Vec<usize>> = label.and_then(|label| label.split('-').map(|n| n.parse().ok()).collect());
        if let Some(numbers) = numbers {
            excerpt = &lines[numbers[0] - 1..numbers[numbers.len() - 1]];
        } else if !["[+", "[Not quoted", "[Digest. "].iter().any(|note| quote.starts_with(note))
            && !quote.contains("[…]")
        {
            // Cleaning only takes bytes away, so the quote's letters are a subsequence of the line's.
            let is_source = |line: &&[u8]| {
                let mut bytes = line.iter();
                quote.bytes().filter(u8::is_ascii_alphanumeric).all(|letter| bytes.any(|&byte| byte == letter))
            };
            let at =
                excerpt.iter().position(is_source).unwrap_or_else(|| panic!("seed {seed}: {quote:?} is misplaced"));
            excerpt = &excerpt[at..];
        }
    }
}
