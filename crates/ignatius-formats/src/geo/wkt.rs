//! Well-known text of coordinate systems, in either version, as a tree.

use std::fmt;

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

    pub fn parse(text: &str) -> Option<Self> {
        let (node, _) = Self::parse_front(text, 0)?;
        (!node.children.is_empty()).then_some(node)
    }

    fn parse_front(text: &str, depth: usize) -> Option<(Self, &str)> {
        let mut quoted = false;
        let end = text.find(|symbol| {
            quoted ^= symbol == '"';
            !quoted && "[](),".contains(symbol)
        })?;
        let (mut node, mut rest) = (Self::leaf(text[..end].trim()), &text[end..]);
        if rest.starts_with(['[', '(']) && depth < DEEPEST {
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
        !self.children.is_empty()
            && keywords
                .iter()
                .any(|keyword| keyword.eq_ignore_ascii_case(&self.word))
    }

    pub fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first node with one of `keywords`, from the top down.
    pub fn find(&self, keywords: &[&str]) -> Option<&Self> {
        if self.is(keywords) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(keywords))
    }

    /// The first child, in lower case, with no quotes and with spaces for underscores.
    pub fn name(&self) -> String {
        let name = self
            .children
            .first()
            .map_or("", |name| name.word.trim_matches('"'));
        name.to_lowercase().replace('_', " ")
    }

    /// The second child, which for a unit, a parameter or an authority is its value.
    pub fn value(&self) -> Option<f64> {
        self.children.get(1)?.word.trim_matches('"').parse().ok()
    }

    /// The EPSG code of this node itself, not of a part of it.
    pub fn epsg(&self) -> Option<u16> {
        let authority = self
            .child(&["AUTHORITY", "ID"])
            .filter(|id| id.name() == "epsg")?;
        authority
            .children
            .get(1)?
            .word
            .trim_matches('"')
            .parse()
            .ok()
    }

    /// The parameters of a projected system.
    pub fn parameters(&self) -> impl Iterator<Item = &Self> {
        let holder = self.child(&["CONVERSION"]).unwrap_or(self);
        holder
            .children
            .iter()
            .filter(|child| child.is(&["PARAMETER"]))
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
