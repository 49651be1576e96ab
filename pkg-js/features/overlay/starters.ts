// The templates that come with ToolFlow. They are no files, so Pi makes no commands of them.

export const STARTERS: [name: string, description: string, body: string][] = [
  [
    "fix-bug",
    "Reproduce a bug, then fix its cause",
    "Fix this bug: $@\n\nFirst write a test that fails because of it. Find the cause before you change anything, fix that, and look for the same mistake elsewhere.",
  ],
  [
    "add-feature",
    "Build a feature in the project's style",
    "Add this feature: $@\n\nRead how the nearest existing feature is built, and follow it. Handle bad input, test the new behaviour, and update the docs that it touches.",
  ],
  [
    "review-changes",
    "Review a diff for real faults",
    `Review the changes since \${1:-HEAD}. Change nothing.\n\nLook for wrong results, lost data, security holes and missing tests. For each finding give the file, the line and an input that shows it, worst first.`,
  ],
  [
    "write-tests",
    "Test what a piece of code promises",
    `Write tests for $1, with \${2:-the project's test framework}.\n\nCover normal use, the edges and the errors. Break the code on purpose to see each test fail, then put it back.`,
  ],
  [
    "refactor",
    "Restructure without changing behaviour",
    `Refactor $1 so that it is \${2:-easier to read}.\n\nIts behaviour and public names must stay. Work in small steps, and run the tests after each.`,
  ],
  [
    "explain",
    "Trace how something works",
    "Explain how this works: $@\n\nFollow one real case from start to end, naming files and functions. End with what would surprise someone who is about to change it.",
  ],
];
