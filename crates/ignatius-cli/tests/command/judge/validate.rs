use super::support::ignatius;

#[test]
fn only_the_statements_format_is_valid() {
    let valid = "2 2\n.X\n19\n2 3\n...\n...\n";
    assert_eq!(ignatius(&["validate"], valid).code, Some(0));
    assert_eq!(
        ignatius(&["validate", "--judge=kattis"], valid).code,
        Some(42)
    );

    let table = [
        ("", "1, line 1, column 1"),
        ("1 2\n..\n", "1, line 1, column 1"),
        ("2 101\n", "1, line 1, column 3"),
        ("02 2\n..\n..\n", "1, line 1, column 1"),
        ("2  2\n..\n..\n", "1, line 1, column 3"),
        ("2 2\r\n..\r\n..\r\n", "1, line 1, column 4"),
        ("2 2\n1.\n..\n", "1, line 2, column 1"),
        ("2 2\nX.\n..\n", "1, line 2, column 1"),
        ("2 2\n.0\n..\n", "1, line 2, column 2"),
        ("2 2\n.x\n..\n", "1, line 2, column 2"),
        ("2 2\n...\n..\n", "1, line 2, column 3"),
        ("2 2\n..\n.X\n", "1, line 3, column 2"),
        ("2 2\n..\n..", "1, line 3, column 3"),
        ("2 2\n..\n..\n\n", "2, line 4, column 1"),
        ("2 2\n..\n..\n0 0\n", "2, line 4, column 1"),
    ];
    for (input, place) in table {
        let result = ignatius(&["validate"], input);
        assert!(
            result.stderr.starts_with(&format!("FAIL case {place}:")),
            "{}",
            result.stderr
        );
        assert_eq!(result.code, Some(3));
        assert_eq!(
            ignatius(&["validate", "--judge=kattis"], input).code,
            Some(43)
        );
    }
}
