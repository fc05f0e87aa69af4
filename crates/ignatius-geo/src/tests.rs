//! The decisions at their edges. The command's tests compare the lengths with pyproj's.

use crate::columns::{self, Axes};
use crate::units::Speed;
use crate::values::{Scaling, check_palette, is_nodata_f32};
use crate::*;
use ignatius::{Cell, Ellipsoid, Walk};
use std::sync::Arc;

const MOVES: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const RADIUS: f64 = 6e6;

/// Plate carrée on a sphere, with all its lengths multiplied by a scale.
struct Plate(f64);

impl Projection for Plate {
    fn unproject(&self, points: &mut [Point]) -> Result<()> {
        for value in points.as_flattened_mut() {
            *value = (*value / self.0 / RADIUS).to_degrees();
        }
        Ok(())
    }

    fn project(&self, points: &mut [Point]) -> Result<()> {
        for value in points.as_flattened_mut() {
            *value = value.to_radians() * self.0 * RADIUS;
        }
        Ok(())
    }
}

fn plate(scale: f64) -> System {
    let sphere = Ellipsoid {
        radius: RADIUS,
        flattening: 0.0,
    };
    System::Projected {
        metres_a_unit: Some(1.0),
        projection: Some((Arc::new(Plate(scale)), sphere)),
    }
}

/// Ten rows and columns, north up from a top left corner.
fn frame(system: System, [x, y]: Point, size: f64) -> Frame {
    Frame {
        rows: 10,
        cols: 10,
        affine: Affine::from_gdal([x, size, 0.0, y, 0.0, -size]).unwrap(),
        system,
    }
}

fn measure(frame: &Frame) -> Result<(Ground, Vec<Topic>)> {
    let mut notes = Vec::new();
    let ground = Ground::new(Some(frame), &MOVES, Measuring::default(), &mut notes)?;
    Ok((ground, notes.iter().map(|note| note.topic).collect()))
}

#[test]
fn a_map_keeps_its_lengths_up_to_two_percent() {
    for scale in [0.981, 1.019] {
        let (ground, notes) = measure(&frame(plate(scale), [0.0, 150.0], 30.0)).unwrap();
        assert_eq!((ground.cell_size, notes), ((30.0, 30.0), vec![]));
        assert!(ground.lengths.is_none());
    }
    for scale in [0.979, 1.021] {
        let (ground, notes) = measure(&frame(plate(scale), [0.0, 150.0], 30.0)).unwrap();
        assert_eq!(notes, [Topic::TrueLengths]);
        let shape = ground.lengths.unwrap().cell_shape((5, 5));
        assert!((shape.width * scale - 30.0).abs() < 1e-4, "{shape:?}");
    }
}

#[test]
fn distortion_in_one_direction_is_enough() {
    let top = 60_f64.to_radians() * RADIUS + 5.5 * 30.0;
    let (ground, _) = measure(&frame(plate(1.0), [0.0, top], 30.0)).unwrap();
    let shape = ground.lengths.unwrap().cell_shape((5, 5));
    assert!((shape.height - 30.0).abs() + (shape.width - 15.0).abs() < 1e-3);
}

#[test]
fn a_raster_with_no_system_is_judged_by_its_numbers() {
    let notes = |corner, size| measure(&frame(System::Unnamed, corner, size)).unwrap().1;
    assert_eq!(notes([12.0, 47.0], 0.001), [Topic::SeemsDegrees]);
    for (corner, size) in [([0.0, 0.5], 0.05), ([12.0, 47.0], 1.0), ([5e5, 4e6], 0.01)] {
        assert_eq!(notes(corner, size), [], "{corner:?}");
    }
}

#[test]
fn a_raster_past_the_pole_is_refused() {
    let refusal = measure(&frame(System::WGS84, [0.0, 95.0], 1.0)).unwrap_err();
    assert_eq!(refusal.topic, Topic::Unmeasurable);
}

#[test]
fn a_void_is_told_by_its_stored_number() {
    let frame = frame(plate(1.0), [0.0, 150.0], 30.0);
    let place = (Some(&frame), &measure(&frame).unwrap().0);
    let halves = Scaling::new(0.5, 0.0).unwrap();
    let read = |keep| Heights::new(halves, Some(0.25), place, &Walk::Tobler, keep).unwrap();
    assert!(read(false).of(-9999.0).is_nan());
    assert_eq!(read(false).of(-19998.0), -9999.0 / 4.0);
    assert_eq!(read(true).of(-9999.0), -9999.0 / 8.0);
}

#[test]
fn stored_numbers_become_those_that_a_user_would_type() {
    assert_eq!(Scaling::new(0.01, 0.0).unwrap().apply(35.0), 0.35);
    assert!(Scaling::new(0.0, 1.0).is_err());
    assert!(is_nodata_f32(f32::MIN, -3.40282e38));
    assert!(!is_nodata_f32(-9998.9, -9999.0));
    assert!(check_palette([[0; 3], [7; 3]]).is_ok());
    assert!(check_palette([[0; 3], [7, 7, 8]]).is_err());
}

#[test]
fn slopes_and_speeds_have_units() {
    let is_taken =
        |text| crate::defaults::check_slope(&ignatius::settings::Value::parse(text)).is_ok();
    assert_eq!(
        ["30%", "0.3", "inf", "30"].map(is_taken),
        [true, true, true, false]
    );
    let knots = Speed::parse("knots").unwrap();
    assert!((knots.weight(2.0) * 1852.0 - 1800.0).abs() < 1e-9);
    assert!(knots.weight(0.0).is_nan());
}

#[test]
fn columns_are_found_by_their_names() {
    let found = columns::find_places(&["Name", "Latitude", " LNG "], [""]);
    assert_eq!(found, Some((Axes::LonLat, [[2, 1]])));
    let both = ["class", "speed_kmh", "cost"];
    assert_eq!(columns::find_costs(&both, false), Ok(Some((0, 2))));
    assert_eq!(columns::find_costs(&both, true), Ok(Some((0, 1))));
    let refusal = columns::find_costs(&both[..2], false).unwrap_err();
    assert_eq!(refusal.topic, Topic::Speeds);
}

#[test]
fn direction_codes_follow_the_map() {
    let codes = |gdal| {
        let codes = DirectionCodes::new(MOVES, Some(&Affine::from_gdal(gdal).unwrap()));
        [[1, 0], [0, 1], [1, 1], [0, 0]].map(|step| codes.of(step))
    };
    assert_eq!(codes([0.0, 1.0, 0.0, 0.0, 0.0, -1.0]), [3, 1, 17, 0]);
    assert_eq!(codes([0.0, 1.0, 0.0, 0.0, 0.0, 1.0]), [7, 1, 17, 0]);
    assert_eq!(codes([0.0, 0.0, 1.0, 0.0, 1.0, 0.0]), [1, 7, 17, 0]);
}

#[test]
fn a_shape_on_the_seam_of_a_globe_has_cells_on_both_sides() {
    let mut globe = frame(System::WGS84, [0.0, 18.0], 36.0);
    globe.rows = 1;
    let line = Part::Line(vec![[-10.0, 1.0], [10.0, 1.0]]);
    let cells = globe.footprint(&[line]).unwrap().cells;
    assert_eq!(cells, [Cell::new(0, 0), Cell::new(0, 9)]);
}

#[test]
fn a_line_through_corners_has_the_same_cells_both_ways() {
    let frame = frame(System::Unnamed, [0.0, 10.0], 1.0);
    let cells = |line: [Point; 2]| frame.footprint(&[Part::Line(line.into())]).unwrap().cells;
    for (from, to, expected) in [
        ([0.5, 9.5], [1.5, 8.5], [(0, 0), (1, 0), (1, 1)]),
        ([1.5, 9.5], [0.5, 8.5 + 1e-11], [(0, 1), (1, 0), (1, 1)]),
    ] {
        assert_eq!(cells([from, to]), expected.map(Cell::from));
        assert_eq!(cells([to, from]), expected.map(Cell::from));
    }
}

#[test]
fn a_polygon_between_the_centres_gets_a_warning() {
    let mut burn = crate::Burn::new(frame(System::Unnamed, [0.0, 10.0], 1.0), None);
    let strip = |left, right| {
        Part::Polygon(vec![vec![
            [left, 0.0],
            [right, 0.0],
            [right, 9.0],
            [left, 9.0],
        ]])
    };
    for (left, right, has_cell) in [(2.6, 2.9, false), (4.0, 6.0, true), (20.0, 21.0, false)] {
        assert_eq!(burn.add(&[strip(left, right)], -1.0).unwrap(), has_cell);
    }
    assert!(
        burn.end_layer()
            .unwrap()
            .to_string()
            .starts_with("in 1 of its 3 shapes")
    );
    burn.add(&[strip(4.0, 6.0)], -1.0).unwrap();
    assert!(burn.end_layer().is_none());
}
