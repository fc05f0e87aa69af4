//! The right places are those that PROJ gives.

use super::{Conversion, Crs, GeoKeys};
use tiff_core::{Tag, TagValue};

const US_FOOT: f64 = 1200.0 / 3937.0;
const ESRI_WGS84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

fn text(text: &str) -> Crs {
    Crs::from_text(text).unwrap()
}

fn keys(shorts: &[(u16, u16)], doubles: &[(u16, f64)]) -> Crs {
    let mut directory = vec![1, 1, 0, (shorts.len() + doubles.len()) as u16];
    directory.extend(shorts.iter().flat_map(|&(key, code)| [key, 0, 1, code]));
    let indexed = doubles.iter().zip(0..);
    directory.extend(indexed.flat_map(|(&(key, _), index)| [key, 34736, 1, index]));
    let values = doubles.iter().map(|pair| pair.1).collect();
    let tags = [
        Tag::new(34735, TagValue::Short(directory)),
        Tag::new(34736, TagValue::Double(values)),
    ];
    Crs::Keys(GeoKeys::from_tags(&tags).unwrap())
}

/// The system must also survive being written to a .prj file and to a GeoTIFF.
#[track_caller]
fn assert_places(crs: &Crs, lonlat: [f64; 2], expected: [f64; 2]) {
    for crs in [
        crs,
        &text(&crs.wkt().unwrap()),
        &Crs::Keys(crs.keys().unwrap()),
    ] {
        let conversion = Conversion::new(&Crs::wgs84(), crs).unwrap();
        let [x, y] = conversion.apply(lonlat).unwrap();
        assert!(
            (x - expected[0]).hypot(y - expected[1]) < 0.1,
            "{x},{y} by {:?}",
            crs.proj_string()
        );
    }
}

#[track_caller]
fn assert_unit(found: Option<f64>, metres: f64) {
    assert!((found.unwrap() / metres - 1.0).abs() < 1e-9, "{found:?}");
}

#[test]
fn esri_names_of_datums_and_projections() {
    let greek = r#"PROJCS["Greek_Grid",GEOGCS["GCS_GGRS_1987",DATUM["D_GGRS_1987",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",24.0],PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],UNIT["Meter",1.0]]"#;
    assert_places(&text(greek), [24.0, 38.0], [499_850.44, 4_205_527.11]);
    let israeli = r#"PROJCS["Israel_TM_Grid",GEOGCS["GCS_Israel",DATUM["D_Israel",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",219529.584],PARAMETER["False_Northing",626907.39],PARAMETER["Central_Meridian",35.2045169444444],PARAMETER["Scale_Factor",1.0000067],PARAMETER["Latitude_Of_Origin",31.7343936111111],UNIT["Meter",1.0]]"#;
    assert_places(&text(israeli), [35.0, 32.0], [200_137.81, 656_336.67]);
    let swiss = r#"PROJCS["CH1903+_LV95",GEOGCS["GCS_CH1903+",DATUM["D_CH1903+",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Hotine_Oblique_Mercator_Azimuth_Center"],PARAMETER["False_Easting",2600000.0],PARAMETER["False_Northing",1200000.0],PARAMETER["Scale_Factor",1.0],PARAMETER["Azimuth",90.0],PARAMETER["Longitude_Of_Center",7.43958333333333],PARAMETER["Latitude_Of_Center",46.9524055555556],UNIT["Meter",1.0]]"#;
    assert_places(&text(swiss), [8.0, 47.0], [2_642_695.42, 1_205_590.52]);
    let czech = r#"PROJCS["S-JTSK_Krovak_East_North",GEOGCS["GCS_S_JTSK",DATUM["D_S_JTSK",SPHEROID["Bessel_1841",6377397.155,299.1528128]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Krovak"],PARAMETER["False_Easting",0.0],PARAMETER["False_Northing",0.0],PARAMETER["Pseudo_Standard_Parallel_1",78.5],PARAMETER["Scale_Factor",0.9999],PARAMETER["Azimuth",30.28813975277778],PARAMETER["Longitude_Of_Center",24.83333333333333],PARAMETER["Latitude_Of_Center",49.5],PARAMETER["X_Scale",-1.0],PARAMETER["Y_Scale",1.0],PARAMETER["XY_Plane_Rotation",90.0],UNIT["Meter",1.0]]"#;
    // Of the several shifts for this datum, this is with 589,76,480.
    assert_places(&text(czech), [15.0, 50.0], [-703_017.44, -1_058_153.58]);
    let hungarian = r#"PROJCS["Hungarian_1972_Egyseges_Orszagos_Vetuleti",GEOGCS["GCS_Hungarian_1972",DATUM["D_Hungarian_1972",SPHEROID["GRS_1967",6378160.0,298.247167427]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Hotine_Oblique_Mercator_Azimuth_Center"],PARAMETER["False_Easting",650000.0],PARAMETER["False_Northing",200000.0],PARAMETER["Scale_Factor",0.99993],PARAMETER["Azimuth",90.0],PARAMETER["Longitude_Of_Center",19.0485717777778],PARAMETER["Latitude_Of_Center",47.1443937222222],UNIT["Meter",1.0]]"#;
    assert_places(&text(hungarian), [19.0, 47.0], [646_390.96, 183_979.50]);
}

#[test]
fn every_spelling_of_a_name() {
    for (name, code) in [
        ("epsg:3857", 3857),
        ("+init=epsg:3857", 3857),
        ("ESRI:102100", 3857),
        ("urn:ogc:def:crs:EPSG:6.18.3:3857", 3857),
        ("http://www.opengis.net/def/crs/EPSG/0/3857", 3857),
        ("http://www.opengis.net/gml/srs/epsg.xml#3857", 3857),
        ("http://www.opengis.net/def/crs/OGC/1.3/CRS84", 4326),
        ("urn:ogc:def:crs,crs:EPSG::27700,crs:EPSG::5701", 27700),
        ("EPSG:27700+5701", 27700),
        ("EPSG:7405", 27700),
    ] {
        assert_eq!(text(name).epsg(), Some(code), "{name}");
    }
    assert_places(
        &text("urn:ogc:def:crs:ESRI::54009"),
        [116.0, 40.0],
        [9_851_607.61, 4_789_399.15],
    );
}

#[test]
fn newer_and_corrected_codes() {
    assert_places(
        &text("EPSG:23303"),
        [-88.3, 41.8],
        [3_827_535.46, 692_479.94],
    );
    assert_places(
        &text("EPSG:8857"),
        [116.0, 40.0],
        [9_857_098.04, 4_921_020.06],
    );
    assert_unit(
        keys(&[(1024, 1), (3072, 23303), (3076, 9003)], &[]).metres_a_unit(),
        US_FOOT,
    );
    assert!(
        text("EPSG:3167")
            .proj_string()
            .unwrap()
            .contains("+x_0=804670.24")
    );
}

#[test]
fn axes_that_run_west_and_south() {
    assert_places(&text("EPSG:2053"), [28.2, -25.7], [80_298.15, 2_843_841.98]);
    assert!(
        text("EPSG:5513")
            .proj_string()
            .unwrap()
            .contains("+axis=swu")
    );
}

#[test]
fn projections_in_keys() {
    let robinson = keys(&[(1024, 1), (2048, 4326), (3075, 23)], &[(3088, 0.0)]);
    assert_places(&robinson, [116.0, 41.0], [10_047_749.33, 4_382_520.59]);
    let by_codes = keys(&[(1024, 1), (2050, 6326), (3074, 16133)], &[]);
    assert_places(&by_codes, [14.0, -20.0], [395_390.68, 7_788_206.44]);
}

#[test]
fn a_system_keeps_its_own_ellipsoid() {
    let moon = keys(&[(1024, 2)], &[(2057, 1_737_400.0), (2058, 1_737_400.0)]);
    assert_eq!(moon.proj_string().unwrap(), "+proj=longlat +R=1737400");
    let web = proj4rs::Proj::from_proj_string(&text("EPSG:3857").proj_string().unwrap());
    assert!((web.unwrap().ellipse_parameters().1 - 6_356_752.314).abs() < 0.001);
}

#[test]
fn arcinfo_files() {
    let utm =
        text("Projection UTM\nZone 33\nDatum WGS84\nZunits FEET\nYshift 10000000\nParameters");
    assert_places(&utm, [14.0, -20.0], [395_390.68, 7_788_206.44]);
    assert_unit(utm.metres_a_height(), US_FOOT);
    let plane = text("Projection STATEPLANE\nFipszone 405\nDatum NAD83\nUnits FEET\nZunits NO");
    assert_places(&plane, [-118.2, 34.1], [6_501_118.85, 1_858_834.33]);
    assert_eq!(plane.metres_a_height(), None);
    let albers = text(
        "Projection ALBERS\nDatum NAD83\nUnits 3.280839895013123\nParameters\n\
         29 30 0.0 /* 1st standard parallel\n45 30 0.0\n-96 0 0.0\n23 0 0.0\n304.8\n0.0",
    );
    assert_places(&albers, [-96.0, 23.0], [1000.0, 0.0]);
    assert_unit(albers.metres_a_unit(), 0.3048);
}

#[test]
fn an_unknown_projection_still_has_a_unit() {
    let projected = |rest| format!(r#"PROJCS["a",{ESRI_WGS84},{rest},UNIT["ft",{US_FOOT}]]"#);
    for crs in [
        text("Projection BONNE\nUnits FEET"),
        text("+proj=wintri +units=us-ft"),
        text(&projected(r#"PROJECTION["Winkel_Tripel"]"#)),
        text(&projected(r#"PROJECTION["Mollweide"],PARAMETER["Tilt",5]"#)),
        keys(&[(1024, 1), (2048, 4326), (3075, 2), (3076, 9003)], &[]),
        keys(&[(1024, 1), (3072, 1500), (3076, 9003)], &[]),
    ] {
        assert_eq!(crs.proj_string(), None);
        assert!(!crs.is_local() && !crs.is_geographic());
        assert_unit(crs.metres_a_unit(), US_FOOT);
    }
}

#[test]
fn units_of_height() {
    let utm = [(1024, 1), (3072, 26915), (4096, 6360), (4099, 9001)];
    for (crs, metres) in [
        (text("EPSG:26915+6360"), US_FOOT),
        (text("EPSG:8716"), US_FOOT),
        (text("EPSG:4979"), 1.0),
        (keys(&utm[..3], &[]), US_FOOT),
        (keys(&utm, &[]), 1.0),
        (text("+proj=utm +zone=15 +vunits=ft"), 0.3048),
        (
            text(&format!(r#"{ESRI_WGS84},VERTCS["a",UNIT["Foot",0.3048]]"#)),
            0.3048,
        ),
        (
            text(&format!(
                r#"COMPD_CS["a",{ESRI_WGS84},VERT_CS["b",UNIT["foot",0.3048]]]"#
            )),
            0.3048,
        ),
        (text(epsg_utils::epsg_to_wkt2(8716).unwrap()), US_FOOT),
    ] {
        assert_unit(crs.metres_a_height(), metres);
        assert!(crs.proj_string().is_some());
    }
    assert_eq!(text("EPSG:2263").metres_a_height(), None);
}

#[test]
fn local_systems() {
    for crs in [
        text(r#"LOCAL_CS["site",UNIT["foot",0.3048]]"#),
        text(
            r#"ENGCRS["site",EDATUM["a"],CS[Cartesian,2],AXIS["x",east,LENGTHUNIT["foot",0.3048]]]"#,
        ),
        keys(&[(1025, 1), (3076, 9002)], &[]),
    ] {
        assert!(crs.is_local() && crs.proj_string().is_none());
        assert_unit(crs.metres_a_unit(), 0.3048);
    }
    assert!(keys(&[(1025, 1)], &[]).is_local());
    assert!(!Crs::wgs84().is_local() && !text("ESRI:1000000").is_local());
}

#[test]
fn damaged_text_is_unknown() {
    let whole = text("EPSG:2056").wkt().unwrap();
    let cut = (1..whole.len())
        .step_by(7)
        .map(|end| whole[..end].to_owned());
    for damaged in cut.chain(["A[".repeat(100_000), "EPSG:".into(), "+proj=".into()]) {
        assert_eq!(text(&damaged).proj_string(), None, "{damaged}");
    }
}
