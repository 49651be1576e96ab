//! The input is a `.env` file, a NUL, and a text. Masking and restoring must give that text back.
#![no_main]

#[path = "../../../tests/secrets/project.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod project;

libfuzzer_sys::fuzz_target!(|data: &str| {
    let (env, text) = data.split_once('\0').unwrap_or(("", data));
    let mut project = project::Project::new(&[(".env", env)]);
    let masked = project.mask(text);
    let _ = project.restore("bash", "command", &masked);
    // Text that looks like a placeholder is refused, as it should be.
    if !text.contains("MASKED_") {
        assert_eq!(project.restore("write", "content", &masked).as_deref(), Ok(text));
    }
});
