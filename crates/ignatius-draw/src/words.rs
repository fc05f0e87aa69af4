//! Numbers and names, made fit to show.

use ignatius::Cost;

/// An integer in full; a float to `digits` significant digits, or to its units if it has more.
pub fn number(value: impl Into<Cost>, digits: usize) -> String {
    let value = value.into();
    if let Some(exact) = value.exact() {
        return exact.to_string();
    }
    let value = value.to_f64();
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e12).contains(&size) => format!("{rounded:e}"),
        size if size >= 10f64.powi(digits as i32) => format!("{value:.0}"),
        _ => rounded.to_string(),
    }
}

/// "1 step", "2 steps".
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` without the characters that a terminal would obey or that XML forbids.
pub fn printable(text: &str) -> String {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unfit, "\u{fffd}")
}

/// `text` as the content or a quoted attribute of an HTML or XML element.
pub fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Breaks `text` into lines that `fit`: between words if it can, and inside them if it must.
pub fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for symbol in printable(text).chars() {
        line.push(symbol);
        if symbol != ' ' && line.len() > symbol.len_utf8() && !fits(&line) {
            let cut = line
                .rfind(' ')
                .map_or(line.len() - symbol.len_utf8(), |at| at + 1);
            let rest = line.split_off(cut);
            lines.push(line.trim_end().to_owned());
            line = rest;
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_units() {
        assert_eq!(number(u64::MAX, 3), "18446744073709551615");
        assert_eq!(number(123_456.7, 3), "123457");
        assert_eq!(number(0.1 + 0.2, 7), "0.3");
        assert_eq!(number(-2.345_6, 3), "-2.35");
        assert_eq!(number(1.234e300, 3), "1.23e300");
        assert_eq!(number(-0.0, 3), "0");
    }

    #[test]
    fn wrapping_loses_nothing() {
        let fits = |line: &str| line.chars().count() <= 5;
        assert_eq!(wrap("ab cd éééééééé f", fits), ["ab cd", "ééééé", "ééé f"]);
        assert_eq!(wrap("ab", |_| false), ["a", "b"]);
    }
}
