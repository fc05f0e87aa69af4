//! Well-known text (WKT) of coordinate systems, in either version, as a tree.

use std::fmt;

pub const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
pub const GEODETIC: &[&str] = &[
    "GEOGCS",
    "GEOGCRS",
    "GEOGRAPHICCRS",
    "GEODCRS",
    "GEODETICCRS",
    "BASEGEOGCRS",
    "BASEGEODCRS",
];
pub const LOCAL: &[&str] = &["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
pub const DATUM: &[&str] = &["DATUM", "GEODETICDATUM", "TRF", "ENSEMBLE"];
pub const ELLIPSOID: &[&str] = &["SPHEROID", "ELLIPSOID"];
pub const MERIDIAN: &[&str] = &["PRIMEM", "PRIMEMERIDIAN"];
pub const UNIT: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
pub const VERTICAL: &[&str] = &["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];

/// No real definition nests deeper.
const DEEPEST: usize = 16;

/// A keyword and what its brackets hold, or a number or a quoted name by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub word: String,
    pub children: Vec<Node>,
}

impl Node {
    pub fn leaf(word: impl ToString) -> Self {
        Self {
            word: word.to_string(),
            children: Vec::new(),
        }
    }

    /// `KEYWORD["name"]`
    pub fn named(keyword: &str, name: &str) -> Self {
        Self::leaf(keyword).with([Self::leaf(format!("\"{name}\""))])
    }

    /// `KEYWORD["name",value]`, as a unit or a parameter is written.
    pub fn valued(keyword: &str, name: &str, value: f64) -> Self {
        Self::named(keyword, name).with([Self::leaf(value)])
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Puts keywords in upper case. Esri writes a vertical system after the horizontal one, with
    /// nothing around them; the two become one compound system.
    pub fn parse(text: &str) -> Option<Self> {
        let (node, rest) = Self::parse_front(text, 0)?;
        let second = rest.strip_prefix(',');
        match second.and_then(|second| Self::parse_front(second, 0)) {
            _ if node.children.is_empty() => None,
            Some((second, _)) => Some(Self::named("COMPD_CS", "unknown").with([node, second])),
            None => Some(node),
        }
    }

    fn parse_front(text: &str, depth: usize) -> Option<(Self, &str)> {
        let mut quoted = false;
        let end = text.find(|symbol| {
            quoted ^= symbol == '"';
            !quoted && matches!(symbol, '[' | ']' | '(' | ')' | ',')
        })?;
        let (mut node, mut rest) = (Self::leaf(text[..end].trim()), &text[end..]);
        if rest.starts_with(['[', '(']) && depth < DEEPEST {
            node.word.make_ascii_uppercase();
            loop {
                let child;
                (child, rest) = Self::parse_front(&rest[1..], depth + 1)?;
                node.children.push(child);
                if !rest.starts_with(',') {
                    break;
                }
            }
            rest = rest.strip_prefix([']', ')'])?.trim_start();
        }
        Some((node, rest))
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        !self.children.is_empty() && keywords.contains(&&*self.word)
    }

    pub fn all<'a>(&'a self, keywords: &[&str]) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(|child| child.is(keywords))
    }

    pub fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.all(keywords).next()
    }

    /// The first node with one of `keywords`, from the top down.
    pub fn find(&self, keywords: &[&str]) -> Option<&Self> {
        if self.is(keywords) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(keywords))
    }

    /// A child without its quotes. Blank if there is none.
    pub fn text(&self, index: usize) -> &str {
        let child = self.children.get(index);
        child.map_or("", |child| child.word.trim_matches('"'))
    }

    /// The first child, in lower case, with no quotes and with spaces for underscores.
    pub fn name(&self) -> String {
        self.text(0).to_lowercase().replace('_', " ")
    }

    /// The second child, which for a unit or a parameter is its value.
    pub fn value(&self) -> Option<f64> {
        let value = self.text(1).parse().ok();
        value.filter(|value: &f64| value.is_finite())
    }

    /// The EPSG code of this node itself, not of a part of it.
    pub fn epsg(&self) -> Option<u16> {
        let mut authorities = self.all(&["AUTHORITY", "ID"]);
        let authority = authorities.find(|authority| authority.name() == "epsg")?;
        authority.text(1).parse().ok()
    }

    /// The parameters of a projected system.
    pub fn parameters(&self) -> impl Iterator<Item = &Self> {
        let holder = self.child(&["CONVERSION"]).unwrap_or(self);
        holder.all(&["PARAMETER"])
    }

    /// Whether two systems have the same numbers for parameters. Writers name them differently,
    /// and leave out those that are 0 or 1.
    pub fn has_parameters_of(&self, other: &Self) -> bool {
        let covers = |these: &Self, those: &Self| {
            these.parameters().filter_map(Self::value).all(|this| {
                let mut those = those.parameters().filter_map(Self::value).chain([0.0, 1.0]);
                those.any(|that| (this - that).abs() <= 1e-7 * this.abs())
            })
        };
        covers(self, other) && covers(other, self)
    }

    /// The unit of a value, or of a system's first axis.
    pub fn unit(&self) -> Option<&Self> {
        (self.child(UNIT)).or_else(|| self.child(&["AXIS"])?.child(UNIT))
    }

    /// The metres or radians in [`Self::unit`].
    pub fn unit_size(&self) -> Option<f64> {
        self.unit()?.value().filter(|&size| size > 0.0)
    }

    /// The system that x and y are in, without any heights or shift of datum that go with it.
    pub fn horizontal(&self) -> Option<&Self> {
        self.find(&[PROJECTED, GEODETIC, LOCAL].concat())
    }

    /// The metres in the unit of a vertical system, or of the third axis of a 3D one.
    pub fn metres_a_height(&self) -> Option<f64> {
        if let Some(vertical) = self.find(VERTICAL) {
            return vertical.unit_size();
        }
        let system = self.horizontal()?;
        let Some(axis) = system.all(&["AXIS"]).nth(2) else {
            // Esri's way to give a system a third axis.
            return system
                .find(&["LINUNIT"])?
                .value()
                .filter(|&size| size > 0.0);
        };
        let shared = || system.unit_size().filter(|_| !system.is(GEODETIC));
        axis.unit_size().or_else(shared)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.word)?;
        for (index, child) in self.children.iter().enumerate() {
            write!(f, "{}{child}", if index == 0 { '[' } else { ',' })?;
        }
        f.write_str(if self.children.is_empty() { "" } else { "]" })
    }
}
