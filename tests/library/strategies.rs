//! Random rules, grids and patterns.

use hashlife::{Format, LoadOptions, Pattern, Transform};
use proptest::prelude::*;

pub fn life_like() -> impl Strategy<Value = String> {
    let digits =
        |mask: u16| (0..9).filter(|count| mask >> count & 1 != 0).map(|count| count.to_string()).collect::<String>();
    prop_oneof![
        Just("B3/S23".to_owned()),
        (0..512u16, 0..512u16).prop_map(move |(b, s)| format!("B{}/S{}", digits(b & !1), digits(s)))
    ]
}

pub fn map_rule() -> impl Strategy<Value = String> {
    "MAP([A-Za-z0-9+/]{86}|[AABCEIQg]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})"
}

pub fn any_rule() -> impl Strategy<Value = String> {
    prop_oneof![
        life_like(),
        map_rule(),
        "B0[1-8]{0,3}/S[0-8]{0,4}",
        "B[2-4]{1,2}/S[0-4]{0,3}[HV]",
        Just("B2-a/S12".to_owned())
    ]
}

/// A grid's suffix and its size, in which an unbounded side counts as 20.
pub fn grid() -> impl Strategy<Value = (String, i64, i64)> {
    let side = || prop_oneof![1..8i64, 8..80i64, Just(32), Just(64)];
    (0..12, side(), side(), -9..9i64).prop_map(|(kind, w, h, shift)| match kind {
        0 => (format!("T{w},{h}"), w, h),
        1 => (format!("T{w}{shift:+},{h}"), w, h),
        2 => (format!("T{w},{h}{shift:+}"), w, h),
        3 => (format!("T0,{h}"), 20, h),
        4 => (format!("P{w},{h}"), w, h),
        5 => (format!("P{w},0"), w, 20),
        6 => (format!("K{w}*,{h}"), w, h),
        7 => (format!("K{w},{h}*"), w, h),
        8 => (format!("K{}*+1,{h}", 2 * w), 2 * w, h),
        9 => (format!("K{w},{}*+1", 2 * h), w, 2 * h),
        10 => (format!("C{w},{h}"), w, h),
        _ => (format!("S{w}"), w, w),
    })
}

pub fn random_pattern(
    seed: u64,
    (width, height): (i64, i64),
    (x, y): (i64, i64),
    generation: u8,
    rule: &str,
) -> Pattern {
    let mut rle = Vec::new();
    let cells = Pattern::soup(&seed.to_string(), width as u64, height as u64, 0.4, &LoadOptions::default()).unwrap();
    cells.write(&mut rle, Format::Rle).unwrap();
    let body = String::from_utf8(rle).unwrap().lines().skip(3).collect::<String>();
    format!("#CXRLE Pos={x},{y} Gen={generation}\nx = 0, y = 0, rule = {rule}\n{body}").parse().unwrap()
}

pub fn transform() -> impl Strategy<Value = Transform> {
    prop::sample::select(&Transform::ALL[..])
}
