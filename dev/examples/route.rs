//! Scores routing on a catalog and its tasks, without Pi:
//! `cargo run --example route -- CATALOG.json CASES.jsonl [--misses]`.

#[path = "../../tests/routing/corpus_format.rs"]
mod corpus_format;

use std::fs::read_to_string;

fn main() -> std::io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [catalog, cases, flags @ ..] = &arguments[..] else { panic!("give a catalog and a file of cases") };
    let score = corpus_format::score(&read_to_string(catalog)?, &read_to_string(cases)?);
    if !flags.is_empty() {
        score.misses.iter().for_each(|miss| println!("{miss}"));
    }
    println!(
        "recall {:.1}  allMounted {:.1}  leftBare {:.1}  estimated tokens of schemas {:.0}",
        score.recall, score.all_mounted, score.left_bare, score.tokens
    );
    Ok(())
}
