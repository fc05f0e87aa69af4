//! Numbers with either decimal mark, and with their thousands grouped.

use crate::text::number::Number;

/// A table's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    /// Reads `text` with this decimal mark. The other mark, or a space or an apostrophe, may group
    /// the thousands.
    pub(crate) fn parse(self, text: &str) -> Option<Number> {
        let (mark, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let text = text.trim().replace('\u{2212}', "-");
        let (whole, fraction) = text.split_once(mark).unwrap_or((&text, "0"));
        if whole.is_empty() && fraction.is_empty() || text.is_empty() {
            return None;
        }
        let groups: Vec<_> = whole
            .split([other, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'])
            .collect();
        let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let lead = groups[0].trim_start_matches(['-', '+']);
        let grouped = (1..=3).contains(&lead.len())
            && digits(lead)
            && !lead.starts_with('0')
            && groups[1..]
                .iter()
                .all(|group| group.len() == 3 && digits(group));
        if groups.len() > 1 && !grouped {
            return None;
        }
        match text.contains(mark) {
            true => Number::parse(&format!("{}.{fraction}", groups.concat())),
            false => Number::parse(&groups.concat()),
        }
    }
}

/// Whether `text` is a number with either decimal mark.
pub fn is_number(text: &str) -> bool {
    Number::parse(text).is_some()
        || Decimal::Point.parse(text).is_some()
        || Decimal::Comma.parse(text).is_some()
}

/// A number in which a lone comma can only be a decimal mark, as in a header or a longitude.
pub fn plain_number(text: &str) -> Option<Number> {
    Number::parse(text)
        .or_else(|| Number::parse(&text.trim().replacen(',', ".", 1).replace('\u{2212}', "-")))
}
