//! What users can set about tasks, and the built-in phases. The doc comments become descriptions in the JSON Schema.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Architecture, Craftsmanship, Options, Pipeline, Toolchain};

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct WorkflowSettings {
    /// Set to false to switch tasks and phases off.
    pub enabled: bool,
    pub pipeline: Pipeline,
    pub architecture: Architecture,
    pub toolchain: Toolchain,
    pub craftsmanship: Craftsmanship,
    /// The phases in order. Empty means Research, Implement and Review.
    pub phases: Vec<PhaseSettings>,
    /// Shell commands that must pass before a phase with checks ends. When this is not set, they are detected.
    pub checks: Option<Vec<String>>,
    /// How long one check may run.
    #[tsify(type = "number")]
    pub check_timeout_seconds: NonZeroU32,
    /// A task stops when a review has found faults this many times.
    #[tsify(type = "number")]
    pub review_rounds: NonZeroU32,
    /// Set to false to keep a finished phase's reasoning and tool output in the context.
    pub hand_off: bool,
    /// A project with more files than this, not counting ignored ones, is not watched whole.
    #[tsify(type = "number")]
    pub max_files: NonZeroU32,
    /// How long the versions that undo needs are kept.
    #[tsify(type = "number")]
    pub keep_days: NonZeroU32,
}

impl Default for WorkflowSettings {
    fn default() -> Self {
        let positive = |number| NonZeroU32::new(number).expect("positive");
        let Options { pipeline, architecture, toolchain, craftsmanship } = Options::default();
        Self {
            enabled: true,
            pipeline,
            architecture,
            toolchain,
            craftsmanship,
            phases: Vec::new(),
            checks: None,
            check_timeout_seconds: positive(600),
            review_rounds: positive(3),
            hand_off: true,
            max_files: positive(200_000),
            keep_days: positive(14),
        }
    }
}

/// What is left out comes from the built-in phase of the same role.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "an object with a name")]
pub struct PhaseSettings {
    name: String,
    /// The default is `plan` for a phase named research, `review` for one named review, and otherwise `work`.
    role: Option<Role>,
    /// What the model is told to do.
    instructions: Option<String>,
    /// Pi's own tools to mount, and patterns with `*` for other tools that are allowed even if the phase is read-only.
    tools: Option<Vec<String>>,
    read_only: Option<bool>,
    /// Shell commands that must pass before the phase ends. `project` stands for the project's checks.
    checks: Option<Vec<String>>,
}

/// What a phase's end means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(not(target_arch = "wasm32"), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// It ends with the plan.
    Plan,
    /// It does the task, or a part of it.
    Work,
    /// It is given the diff, and may send findings back.
    Review,
}

/// A stored format, as part of a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(rename = "PhaseRules")]
pub struct Phase {
    /// In lower case.
    pub name: String,
    pub role: Role,
    pub instructions: String,
    pub tools: Vec<String>,
    pub read_only: bool,
    pub checks: Vec<String>,
}

pub const PROJECT_CHECKS: &str = "project";

const READING_TOOLS: &[&str] = &["read", "grep", "find", "ls", "bash", "powershell"];
const WRITING_TOOLS: &[&str] = &["edit", "write"];
const BROWSERS: &[&str] = &["*browser*", "*playwright*", "*puppeteer*", "*chrome*"];

const RESEARCH: &str = "Find out what the task needs, and change nothing. Read the code that it touches, its tests \
    and the project's conventions. Ask the user only what the project cannot tell you.";
const IMPLEMENT: &str = "Do the task in full, by the plan if there is one. Leave no stubs, and give changed behaviour \
    a test that runs.";
const REVIEW: &str = "Judge the change as someone else's work: does it do all that the user asked, is it correct at \
    the edges, and does it break anything? Run the tests. You cannot fix anything here.";

impl Phase {
    pub fn title(&self) -> String {
        let mut letters = self.name.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
    }

    fn new(name: &str, own: Option<&PhaseSettings>) -> Self {
        let name = name.trim().to_ascii_lowercase();
        let role = own.and_then(|own| own.role).unwrap_or(match name.as_str() {
            "research" => Role::Plan,
            "review" => Role::Review,
            _ => Role::Work,
        });
        let read_only = own.and_then(|own| own.read_only).unwrap_or(role != Role::Work);
        let instructions = match role {
            Role::Plan => RESEARCH,
            Role::Work => IMPLEMENT,
            Role::Review => REVIEW,
        };
        let writers = if read_only { &[] } else { WRITING_TOOLS };
        let tools = [READING_TOOLS, writers, if role == Role::Review { BROWSERS } else { &[] }].concat();
        let checks: &[&str] = if role == Role::Work && !read_only { &[PROJECT_CHECKS] } else { &[] };
        let list = |own: Option<&Vec<String>>, default: &[&str]| {
            own.cloned().unwrap_or_else(|| default.iter().map(|it| it.to_string()).collect())
        };
        Self {
            name,
            role,
            instructions: own.and_then(|own| own.instructions.as_deref()).unwrap_or(instructions).into(),
            tools: list(own.and_then(|own| own.tools.as_ref()), &tools),
            read_only,
            checks: list(own.and_then(|own| own.checks.as_ref()), checks),
        }
    }
}

impl WorkflowSettings {
    pub fn options(&self) -> Options {
        let Self { pipeline, architecture, toolchain, craftsmanship, .. } = *self;
        Options { pipeline, architecture, toolchain, craftsmanship }
    }

    /// Fails for a list that cannot be used, since leaving a phase out could drop a safeguard that the user wants.
    pub fn phases(&self) -> Result<Vec<Phase>, String> {
        if self.phases.is_empty() {
            return Ok(["research", "implement", "review"].iter().map(|name| Phase::new(name, None)).collect());
        }
        let mut phases: Vec<Phase> = Vec::new();
        for (index, own) in self.phases.iter().enumerate() {
            let phase = Phase::new(&own.name, Some(own));
            let problem = match phase.name.as_str() {
                "" => "is empty",
                "off" | "undo" | "start" => "is a word of /toolflow's own",
                name if name.starts_with('-') || name.contains(char::is_control) => "cannot be typed as a name",
                name if phases.iter().any(|earlier| earlier.name == name) => "is that of an earlier phase",
                _ => {
                    phases.push(phase);
                    continue;
                }
            };
            return Err(format!("toolflow.workflow.phases[{index}].name: {:?} {problem}.", own.name));
        }
        Ok(phases)
    }
}
