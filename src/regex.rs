//! Regular expressions over bytes, in the syntax of the regex crate with ASCII classes.
//!
//! This is that crate's lazy DFA alone. Its other engines would add 100 kB to the module, and regex-lite reads
//! only 6 MB of a log a second.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::{error, fmt};

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::ParserBuilder;
pub use regex_syntax::escape;
use regex_syntax::hir::Hir;

#[derive(Clone, Copy, Default)]
pub struct Flags {
    pub ignore_case: bool,
    /// `^` and `$` match at each line.
    pub multi_line: bool,
    /// A line can end in `\r\n`.
    pub crlf: bool,
}

#[derive(Clone)]
pub struct Regex(Rc<Compiled>);

struct Compiled {
    source: String,
    hir: Hir,
    limit: usize,
    forward: DFA,
    cache: RefCell<Cache>,
}

/// A lazy DFA fails only at a byte that it was told to quit at, or when it was told to give up.
const NEVER_FAILS: &str = "the search is not set to stop";

impl Regex {
    /// `limit` is the most bytes that the compiled pattern may take. The error is the reason, in one line.
    pub fn new(source: &str, flags: Flags, limit: usize) -> Result<Self, String> {
        let mut parser = ParserBuilder::new();
        parser.unicode(false).utf8(false);
        parser.case_insensitive(flags.ignore_case).multi_line(flags.multi_line).crlf(flags.crlf);
        let hir = parser.build().parse(source).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            _ => "it cannot be read".into(),
        })?;
        let forward = compile(&hir, limit, false)?;
        let cache = RefCell::new(forward.create_cache());
        Ok(Self(Rc::new(Compiled { source: source.into(), hir, limit, forward, cache })))
    }

    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    pub fn is_match(&self, bytes: &[u8]) -> bool {
        self.shortest_match_at(bytes, 0).is_some()
    }

    /// The first place at or after `from` at which a match ends.
    pub fn shortest_match_at(&self, bytes: &[u8], from: usize) -> Option<usize> {
        self.end(&Input::new(bytes).range(from..).earliest(true))
    }

    /// The leftmost match. Few callers need its start, so the automaton that finds it is compiled for each call.
    pub fn find(&self, bytes: &[u8]) -> Option<Range<usize>> {
        let end = self.end(&Input::new(bytes))?;
        // Read backwards, a pattern can be somewhat larger.
        let reverse = compile(&self.0.hir, self.0.limit.saturating_mul(4), true).ok()?;
        let before = Input::new(bytes).range(..end).anchored(Anchored::Yes);
        Some(reverse.try_search_rev(&mut reverse.create_cache(), &before).expect(NEVER_FAILS)?.offset()..end)
    }

    fn end(&self, input: &Input) -> Option<usize> {
        Some(self.0.forward.try_search_fwd(&mut self.0.cache.borrow_mut(), input).expect(NEVER_FAILS)?.offset())
    }
}

fn compile(hir: &Hir, limit: usize, reverse: bool) -> Result<DFA, String> {
    let reason = |error: &dyn error::Error| error.to_string();
    let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
    let nfa = thompson::Compiler::new()
        .configure(config.reverse(reverse).nfa_size_limit(Some(limit)))
        .build_from_hir(hir)
        .map_err(|error| if error.size_limit().is_some() { "it is too large".into() } else { reason(&error) })?;
    let kind = if reverse { MatchKind::All } else { MatchKind::LeftmostFirst };
    let config = DFA::config().match_kind(kind).skip_cache_capacity_check(true);
    DFA::builder().configure(config).build_from_nfa(nfa).map_err(|error| reason(&error))
}

impl fmt::Debug for Regex {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(out)
    }
}
