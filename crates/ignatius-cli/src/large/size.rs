//! An amount of memory, as people write it.

use anyhow::{Context, Error, Result, ensure};
use std::fmt;
use std::str::FromStr;

const UNITS: [&str; 5] = ["", "k", "m", "g", "t"];

/// Bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub usize);

/// As for `sort` and `dd`, M and MiB are 1,024 K, and MB is 1,000 kB.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const EXPECTED: &str = "expected a size such as 512M, 2G or 1.5GB";
        let text = text.trim().to_ascii_lowercase();
        let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let number: f64 = number.trim_end().parse().ok().context(EXPECTED)?;
        let (prefix, base) = match unit.strip_suffix("ib").or(unit.strip_suffix('i')) {
            Some(prefix) if !prefix.is_empty() => (prefix, 1024_f64),
            _ => unit
                .strip_suffix('b')
                .map_or((unit, 1024.0), |prefix| (prefix, 1000.0)),
        };
        let power = UNITS
            .iter()
            .position(|&known| known == prefix)
            .context(EXPECTED)?;
        ensure!(number >= 0.0, EXPECTED);
        Ok(Self((number * base.powi(power as i32)) as usize))
    }
}

/// Rounded up, in a form that reads back.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.div_ceil(1 << 20) {
            megabytes @ ..10_240 => write!(f, "{megabytes}M"),
            megabytes => write!(f, "{}G", megabytes.div_ceil(1 << 10)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (text, bytes) in [
            ("512M", 512 << 20),
            ("512 MiB", 512 << 20),
            ("512mi", 512 << 20),
            ("2g", 2 << 30),
            ("1.5GB", 1_500_000_000),
            (".5G", 1 << 29),
            ("64kB", 64_000),
            ("1e9", 1_000_000_000),
            ("4096B", 4096),
        ] {
            assert_eq!(text.parse::<Size>().unwrap(), Size(bytes), "{text}");
        }
        for text in [
            "", "M", "-1G", "nan", "inf", "1,5G", "2X", "2iB", "50%", "1GG",
        ] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
