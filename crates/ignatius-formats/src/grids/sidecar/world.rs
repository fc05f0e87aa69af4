//! World files: the six numbers that place a picture.

use crate::raster::nodata::gis_number;

/// The extensions of the world files of a raster that has `extension`, in GDAL's order.
pub fn extensions(extension: &str) -> Vec<String> {
    let mut letters = extension.chars();
    let short = letters
        .next()
        .zip(letters.last())
        .map(|(first, last)| format!("{first}{last}w"));
    let long = short.is_some().then(|| format!("{extension}w"));
    [short, long, Some("wld".into())]
        .into_iter()
        .flatten()
        .collect()
}

/// GDAL's six numbers. Theirs start from the top left corner, and the file's from that cell's centre.
pub fn parse(text: &str) -> Option<[f64; 6]> {
    let words = text
        .lines()
        .filter_map(|line| line.split_whitespace().next());
    let number = |word| Some(gis_number(word)?.to_f64()).filter(|number| number.is_finite());
    let numbers: Vec<_> = words.take(6).map(number).collect::<Option<_>>()?;
    let [a, d, b, e, x, y] = numbers.try_into().ok()?;
    let (x, y) = (x - a / 2.0 - b / 2.0, y - d / 2.0 - e / 2.0);
    (a * e - b * d).is_normal().then_some([x, a, b, y, d, e])
}
