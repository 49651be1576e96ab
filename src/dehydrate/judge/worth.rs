//! The worth of each line, and the ways in which it spreads from one line to its neighbours.

use std::ops::Range;

use super::Weights;
use super::findings::stride;
use crate::dehydrate::read::{Cue, Line, Log, Role};

/// Worth below this is not followed further.
pub const NEGLIGIBLE: f32 = 0.02;
/// A line worth this much names a failure or sums up the run.
pub const ESSENTIAL: f32 = 0.85;
/// The most that a line can be worth for merely standing near another.
pub const DETAIL: f32 = 0.84;
/// How far above a finding the line that it is indented under is looked for.
const LOOK_BACK: usize = 60;

pub struct Worth<'a> {
    pub log: &'a Log,
    pub weights: &'a Weights,
    /// For each line, how common its template is.
    pub copies: &'a [u32],
    /// For each line, the share that it takes of worth that spreads over it from elsewhere.
    damping: Vec<f32>,
    pub of_line: Vec<f32>,
}

impl<'a> Worth<'a> {
    pub fn new(log: &'a Log, copies: &'a [u32], weights: &'a Weights) -> Self {
        Self { log, weights, copies, damping: vec![1.0; log.lines.len()], of_line: vec![0.0; log.lines.len()] }
    }

    pub fn damp(&mut self, indexes: impl Iterator<Item = usize>, share: f32) {
        indexes.for_each(|index| self.damping[index] *= share);
    }

    pub fn raise(&mut self, index: usize, worth: f32) {
        self.of_line[index] = self.of_line[index].max(worth);
    }

    /// Gives each line, in the order given, its share of a level that fades with distance.
    pub fn fade(&mut self, indexes: impl Iterator<Item = usize>, level: f32, reach: f32) {
        let mut distance = 0.0;
        for index in indexes {
            let level = level * (-distance / reach).exp();
            if level < NEGLIGIBLE {
                break;
            }
            self.raise(index, (level * self.share(index) * self.damping[index]).min(DETAIL));
            distance += stride(&self.log.lines[index], self.copies[index], self.weights);
        }
    }

    /// Raises the line that a finding is indented under: a linter's file name, a test's suite.
    pub fn raise_enclosing(&mut self, head: usize, level: f32) {
        let lines = &self.log.lines;
        let encloses = |&index: &usize| lines[index].role != Role::Blank && lines[index].indent < lines[head].indent;
        let parent = (head.saturating_sub(LOOK_BACK)..head).rfind(encloses);
        if let Some(parent) = parent.filter(|&parent| lines[parent].role == Role::Plain) {
            let is_file = !self.log.unlabelled(&lines[parent]).trim().contains(' ');
            self.raise(parent, level * if is_file { self.weights.place } else { self.weights.enclosing });
        }
    }

    /// Raises the last totals among `lines`, and returns the index of the very last.
    pub fn raise_totals(&mut self, lines: Range<usize>, level: f32) -> Option<usize> {
        let log = self.log;
        let totals = lines.rev().filter(|&index| log.lines[index].role == Role::Totals);
        let (mut passed, mut failed) = (0, 0);
        for index in totals.clone() {
            let rank = if log.lines[index].cues.has(Cue::FailedCount) { &mut failed } else { &mut passed };
            self.raise(index, level * self.weights.earlier_totals.powi(*rank));
            *rank += 1;
        }
        totals.clone().next()
    }

    pub fn raise_last_lines(&mut self, count: usize, level: f32) {
        let lines = &self.log.lines;
        let said = (0..lines.len())
            .rev()
            .filter(|&index| !matches!(lines[index].role, Role::Blank | Role::Boilerplate | Role::Source));
        for index in said.take(count) {
            self.raise(index, if self.damping[index] > 0.0 { level } else { 0.0 });
        }
    }

    /// The share of its surroundings' worth that a line takes.
    fn share(&self, index: usize) -> f32 {
        let (w, line) = (self.weights, &self.log.lines[index]);
        match line.role {
            Role::Blank => 0.0,
            Role::Pass => w.pass,
            Role::Boilerplate => w.advice,
            _ if line.cues.has(Cue::Library) => w.library,
            Role::Source if !self.is_marked(index) => w.source,
            Role::Source if line.cues.has(Cue::Value) => w.value,
            Role::Source => w.marked_source,
            Role::Frame => w.frame,
            _ if line.cues.has(Cue::Value) || line.red => w.value,
            Role::Progress => w.progress,
            Role::Note => w.note,
            Role::Plain => w.plain,
            _ => w.telling,
        }
    }

    /// Whether a line of source is the one that carets point at, those carets, or a remark under them.
    fn is_marked(&self, index: usize) -> bool {
        let is_unnumbered = |line: &Line| {
            let remark = self.log.unlabelled(line).trim_start().trim_start_matches(['|', '│']);
            line.role == Role::Source
                && !remark.is_empty()
                && !remark.starts_with(|first: char| first == '>' || first.is_ascii_digit())
        };
        self.log.lines[index..].iter().take(2).any(is_unnumbered)
    }
}
