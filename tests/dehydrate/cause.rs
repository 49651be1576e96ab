use toolflow::dehydrate::cause;

#[test]
fn a_row_gets_the_first_line_that_says_what_went_wrong() {
    let cases = [
        ("ok 1 - reports errors\na.c:7:3: error: bad\nmake: *** [all] Error 1\n", Some("a.c:7:3: error: bad")),
        (
            "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    f()\nKeyError: 'x'\n",
            Some("KeyError: 'x'"),
        ),
        ("\x1b[31mfatal: not a git repository\x1b[0m\r\nBye\r\n", Some("fatal: not a git repository")),
        ("bash: line 1: nmp: command not found\n", Some("bash: line 1: nmp: command not found")),
        ("one\ntwo\n\n", Some("two")),
        ("\n", None),
    ];
    for (output, expected) in cases {
        assert_eq!(cause(output.as_bytes()).as_deref(), expected);
    }
}
