//! Images, decoded by other people's decoders.

use std::io::Cursor;

use hashlife::picture::{Drawing, Figure, Framing, Medium, Pan, Plot, Theme};
use hashlife::{Control, Error, Pattern, Resources};
use proptest::prelude::*;

use crate::sets::{Cells, cells, rect};
use crate::{advanced, n, named, scene, seeded, soup};

const WHITE: [u8; 3] = [255; 3];

#[derive(Clone, Debug, PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn places(&self, is_wanted: impl Fn([u8; 3]) -> bool) -> Cells {
        let wanted = (0..self.pixels.len()).filter(|&pixel| is_wanted(self.pixels[pixel]));
        wanted.map(|pixel| ((pixel % self.width) as i64, (pixel / self.width) as i64)).collect()
    }
}

fn figure(change: impl FnOnce(&mut Figure)) -> Figure {
    let mut figure = Figure::default();
    change(&mut figure);
    figure
}

fn draw(pattern: &Pattern, figure: &Figure, medium: Medium) -> Vec<u8> {
    let mut file = Vec::new();
    Drawing::new(pattern, figure, medium).unwrap().write(&mut file).unwrap();
    file
}

fn png(pattern: &Pattern, figure: &Figure) -> Image {
    let mut decoder = png::Decoder::new(Cursor::new(draw(pattern, figure, Medium::Png)));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width as usize;
    Image { width, pixels: bytes.as_chunks().0.to_vec() }
}

/// Each frame as a viewer shows it, on top of those before.
fn frames(file: &[u8]) -> Vec<Image> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(file).unwrap();
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let mut shown = Image { width, pixels: vec![[1, 2, 3]; width * height] };
    let show = |frame: Result<gif::Frame<'_>, _>| {
        for (pixel, &[red, green, blue, alpha]) in shown.pixels.iter_mut().zip(frame.unwrap().buffer.as_chunks().0) {
            *pixel = if alpha == 0 { *pixel } else { [red, green, blue] };
        }
        shown.clone()
    };
    decoder.into_iter().map(show).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_frame_of_a_gif_is_the_png_of_its_generation(
        seed: u64, side in 1..120u64, size in (1..330u64, 1..200u64), step in 0..9u64, changes: bool, counter: bool,
        memory in prop_oneof![Just(300 << 10), Just(64 << 20)],
    ) {
        let (start, counter) = (soup(seed, side, "Life", Resources::default().with_memory(memory)), counter && size.0 > 200);
        let view = (side / 2 + 1).min(size.0).min(size.1);
        let still = figure(|figure| {
            (figure.framing, figure.changes) = (Framing::Viewport(rect((-3, -3, view, view))), changes);
            (figure.size, figure.counter) = (Some((size.0, size.1 + if counter { 88 } else { 0 })), counter);
        });
        let mut moving = still.clone();
        (moving.frames, moving.step) = (3, step.into());
        let expected = [0, 1, 2].map(|frame| png(&advanced(&start, &(frame * step).into()), &still));
        prop_assert!(frames(&draw(&start, &moving, Medium::Gif)) == expected);
    }

    #[test]
    fn shades_and_dots_do_not_depend_on_the_memory(seed: u64, side in 20..150u64) {
        let [small, large] = [100 << 10, 64 << 20].map(|memory| {
            let ash = advanced(&soup(seed, 24, "Life", Resources::default().with_memory(memory)), &900.into());
            png(&ash, &figure(|figure| figure.size = Some((side, side))))
        });
        prop_assert!(small == large);
    }
}

#[test]
fn a_noisy_frame_that_fills_the_code_table_many_times_decodes() {
    let (noise, figure) = (soup(1, 700, "Life", Resources::default()), figure(|figure| figure.size = Some((500, 500))));
    assert!(frames(&draw(&noise, &figure, Medium::Gif)) == [png(&noise, &figure)]);
}

#[test]
fn an_svg_has_the_cells_in_the_colours_asked() {
    let pattern = soup(2, 300, "Life", Resources::default());
    let gold = figure(|figure| {
        figure.framing = Framing::Viewport(rect((0, 0, 300, 300)));
        figure.theme = Theme::on("navy".parse().unwrap()).with_live("gold".parse().unwrap()).unwrap();
    });
    let text = String::from_utf8(draw(&pattern, &gold, Medium::Svg)).unwrap();
    let (svg, mut drawn) = (roxmltree::Document::parse(&text).unwrap(), Cells::new());
    for path in svg.descendants().filter(|node| node.has_tag_name("path") && node.attribute("fill") == Some("#ffd700"))
    {
        for run in path.attribute("d").unwrap().split('M').skip(1) {
            let numbers: Vec<i64> = run.split([' ', 'h', 'v']).take(3).map(|number| number.parse().unwrap()).collect();
            drawn.extend((0..numbers[2]).map(|along| (numbers[0] + along, numbers[1])));
        }
    }
    assert!(drawn == cells(&pattern) && text.contains("#000080"));
}

#[test]
fn a_title_stays_text() {
    let (title, dot) = ("</title><script>a && b</script> ]]> 漢", scene(&[("o!", 0, 0)]));
    let titled = figure(|figure| figure.title = Some(format!("{title}\u{1b}\u{ffff}")));
    let plot = Plot::new(titled.title.clone().unwrap(), false).to_svg();
    for text in [String::from_utf8(draw(&dot, &titled, Medium::Svg)).unwrap(), plot] {
        let svg = roxmltree::Document::parse(&text).unwrap();
        assert_eq!(svg.descendants().find(|node| node.has_tag_name("title")).unwrap().text().unwrap().trim(), title);
        assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
    }
    assert!(Drawing::new(&dot, &titled, Medium::Png).unwrap_err().to_string().contains("no `漢`"));
}

#[test]
fn a_lone_cell_is_a_dot_in_full_ink_at_any_scale() {
    let dense = soup(1, 256, "Life", Resources::default());
    for distance in ["5000", "2^3000"] {
        let lone = scene(&[("o!", 0, 0)]).shifted(&n(distance).into(), &n(distance).into()).unwrap();
        let inked = png(&dense.union(&lone).unwrap(), &Figure::default()).places(|colour| colour == [16, 24, 48]);
        assert!((9..=16).contains(&inked.iter().filter(|&&(x, y)| x > 900 && y > 900).count()), "{distance}");
    }
}

#[test]
fn the_scale_bar_is_as_long_as_it_says() {
    for (cells, label, pixels) in [(100, "20 cells", 200), (3_000_000_000, "5×10^8 cells", 167)] {
        let barred =
            figure(|figure| (figure.framing, figure.scale_bar) = (Framing::Viewport(rect((9, 9, cells, cells))), true));
        let dot = scene(&[("o!", 0, 0)]);
        assert!(String::from_utf8(draw(&dot, &barred, Medium::Svg)).unwrap().contains(&format!(">{label}<")));
        let image = png(&dot, &barred);
        let middle = image.pixels.chunks(image.width).nth_back(21).unwrap();
        assert_eq!(
            middle.iter().rev().skip_while(|&&pixel| pixel == WHITE).take_while(|&&pixel| pixel != WHITE).count(),
            pixels
        );
    }
}

#[test]
fn a_followed_ship_stays_in_place() {
    let ship = scene(&[("lwss", 0, 0)]);
    let following =
        figure(|figure| (figure.frames, figure.step, figure.pan) = (4, n("2^70+2"), Pan::following(&ship).ok()));
    let shown = frames(&draw(&ship, &following, Medium::Gif));
    assert!(shown[0] == shown[2] && shown[1] == shown[3] && shown[0] != shown[1] && shown[0].width < 300);
    assert!(Pan::following(&scene(&[("gun", 0, 0)])).unwrap_err().to_string().contains("does not move"));
}

#[test]
fn the_ash_fills_the_view_however_far_its_gliders_are() {
    let late = advanced(&scene(&[("r-pentomino", 0, 0)]), &n("2^100"));
    let drawing =
        Drawing::new(&late, &figure(|figure| (figure.framing, figure.frames) = (Framing::Ash, 2)), Medium::Gif)
            .unwrap();
    assert_eq!(late.cropped(drawing.view()).unwrap().population(), (116 - 6 * 5).into());
    assert!(drawing.view().width() < 120.into());
}

#[test]
fn a_stopped_gif_keeps_its_whole_frames() {
    struct Impatient(Vec<u8>, Control);
    impl std::io::Write for Impatient {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.0.extend(bytes);
            if self.0.len() > 2000 {
                self.1.cancel();
            }
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut out = Impatient(Vec::new(), Control::new());
    let (gun, long) = (scene(&[("gun", 0, 0)]), figure(|figure| (figure.frames, figure.size) = (200, Some((90, 60)))));
    let mut drawing = Drawing::new(&gun.with_control(out.1.clone()), &long, Medium::Gif).unwrap();
    assert!(matches!(drawing.write(&mut out), Err(Error::Cancelled)));
    assert_eq!(drawing.latest().unwrap().generation(), (frames(&out.0).len() as u64 - 1).into());
}

#[test]
fn captions_that_do_not_fit_are_refused_with_a_side_that_would() {
    let mut tight = figure(|figure| (figure.title, figure.scale_bar) = (Some("Gosper's glider gun".into()), true));
    let mut attempt = |size| {
        tight.size = Some(size);
        Drawing::new(&scene(&[("gun", 0, 0)]), &tight, Medium::Png).map(drop).map_err(|error| error.to_string())
    };
    assert!(attempt((40, 40)).unwrap_err().ends_with("a width of at least 222 pixels"));
    assert!(attempt((222, 40)).unwrap_err().ends_with("a height of at least 232 pixels"));
    assert_eq!(attempt((222, 232)), Ok(()));
}

#[test]
fn marks_show_on_a_background_of_their_own_colour() {
    let marked = figure(|figure| (figure.changes, figure.theme) = (true, Theme::on("#009e73".parse().unwrap())));
    let colours = std::collections::BTreeSet::from_iter(png(&scene(&[("glider", 0, 0)]), &marked).pixels);
    assert_eq!(colours.len(), ["background", "grid", "live", "born", "dying"].len());
}

#[test]
fn frames_with_no_step_between_them_can_be_stopped() {
    let endless = figure(|figure| (figure.frames, figure.step) = (u32::MAX, 0.into()));
    let glider = scene(&[("glider", 0, 0)]).with_control(Control::new().with_timeout(std::time::Duration::ZERO));
    assert!(matches!(Drawing::new(&glider, &endless, Medium::Gif), Err(Error::TimedOut)));
}

#[test]
fn states_have_the_rules_colours_in_every_medium() {
    let wire: Pattern = "x = 4, y = 1, rule = WireWorld\nBA.C!".parse().unwrap();
    let (colours, theme) = (wire.rule().colours(), Theme::of_rule(wire.rule()).unwrap());
    let still = figure(|figure| {
        (figure.framing, figure.size, figure.theme) = (Framing::Viewport(rect((0, 0, 4, 1))), Some((4, 1)), theme)
    });
    assert_eq!(png(&wire, &still).pixels, [2, 1, 0, 3].map(|state| colours[state]));
    let moving = frames(&draw(&wire, &figure(|figure| (*figure, figure.frames) = (still.clone(), 2)), Medium::Gif));
    assert_eq!(moving[1].pixels, [3, 2, 0, 3].map(|state| colours[state]));
    assert!(String::from_utf8(draw(&wire, &still, Medium::Svg)).unwrap().contains("#ff8000"));
    assert!(String::from_utf8(draw(&wire, &Figure::default(), Medium::Text)).unwrap().contains("B A · C"));
    let on_white = png(&wire, &figure(|figure| (*figure, figure.theme) = (still.clone(), Theme::LIGHT)));
    assert_eq!(on_white.places(|colour| colour == WHITE), [(2, 0)].into());
}

#[test]
fn every_one_of_256_states_is_drawn_near_its_colour() {
    let row = (0..=255).map(|state| (state.into(), 0, state));
    let pattern = Pattern::from_states(row, "/2/256".parse().unwrap(), Resources::default()).unwrap();
    let exact = figure(|figure| {
        (figure.framing, figure.size, figure.theme) =
            (Framing::Viewport(rect((0, 0, 256, 1))), Some((256, 1)), Theme::DARK)
    });
    for (drawn, wanted) in frames(&draw(&pattern, &exact, Medium::Gif))[0].pixels.iter().zip(pattern.rule().colours()) {
        assert!(drawn.iter().zip(wanted).all(|(drawn, wanted)| drawn.abs_diff(wanted) <= 2), "{drawn:?} {wanted:?}");
    }
}

#[test]
fn a_pixel_of_many_cells_has_their_mean_colour() {
    let text = format!("#CXRLE Pos=0,1\nx = 0, y = 0, rule = WireWorld\n{}!", "64A64C$".repeat(64));
    let wide =
        figure(|figure| (figure.framing, figure.size) = (Framing::Viewport(rect((0, 1, 128, 64))), Some((32, 16))));
    let image = png(&text.parse().unwrap(), &wide);
    assert_eq!([image.pixels[0], image.pixels[31]], [[0, 153, 255], [255, 153, 0]]);
}

/// The middle of the pixels that a lone cell takes, in a picture of the cells from (0, 0) to (3, 3).
fn centre_of_cell(rule: &str, (x, y): (i64, i64), size: Option<(u64, u64)>) -> (f64, f64) {
    let cell = Pattern::from_cells([(x, y)], rule.parse().unwrap(), Resources::default()).unwrap();
    let view = Framing::Viewport(hashlife::Rect::new(0.into(), 0.into(), 4.into(), 4.into()));
    let figure = figure(|figure| (figure.framing, figure.size) = (view, size));
    let pixels = png(&cell, &figure).places(|pixel| pixel.iter().all(|&channel| channel < 100));
    let mean = |along: fn(&(i64, i64)) -> i64| pixels.iter().map(along).sum::<i64>() as f64 / pixels.len() as f64;
    assert_eq!(frames(&draw(&cell, &figure, Medium::Gif)), [png(&cell, &figure)]);
    roxmltree::Document::parse(str::from_utf8(&draw(&cell, &figure, Medium::Svg)).unwrap()).unwrap();
    (mean(|pixel| pixel.0), mean(|pixel| pixel.1))
}

#[test]
fn hexagons_and_triangles_are_equally_far_from_all_that_share_their_edges() {
    for (rule, neighbours) in [
        ("B2/S34H", &[(0, 0), (1, 0), (0, 1), (2, 1), (1, 2), (2, 2)][..]),
        ("R1,C0,S1,B1,NL", &[(0, 1), (2, 1), (1, 0)]),
    ] {
        for size in [None, Some((333, 200))] {
            let middle = centre_of_cell(rule, (1, 1), size);
            let distances = Vec::from_iter(neighbours.iter().map(|&cell| {
                let centre = centre_of_cell(rule, cell, size);
                (centre.0 - middle.0).hypot(centre.1 - middle.1)
            }));
            assert!(
                distances.iter().all(|distance| (distance / distances[0] - 1.0).abs() < 0.06),
                "{rule}: {distances:?}"
            );
        }
    }
}

#[test]
fn a_picture_of_hexagons_or_triangles_has_the_size_asked_for_at_any_scale() {
    for (rule, side) in
        ["B2/S34H", "R1,C3,S1,B1,NL"].into_iter().flat_map(|rule| [1, 30, 70, 400].map(|side| (rule, side)))
    {
        let pattern =
            soup(1, side, rule, Resources::default()).union(&soup(2, side, rule, Resources::default())).unwrap();
        for (width, height) in [(1, 1), (3, 90), (200, 150)] {
            let image = png(&pattern, &figure(|figure| figure.size = Some((width, height))));
            assert_eq!((image.width as u64, image.pixels.len() as u64), (width, width * height));
        }
    }
}

#[test]
fn a_cell_size_is_kept_however_large_the_view() {
    for (name, size) in [("glider", 3), ("gun", 50)] {
        let (pattern, figure) = (named(name), figure(|figure| figure.cell_size = Some(size)));
        let view = Drawing::new(&pattern, &figure, Medium::Png).unwrap().view().width().to_u64().unwrap();
        assert_eq!(png(&pattern, &figure).width as u64, view * size + u64::from(size >= 5));
    }
    let error = Drawing::new(&named("gun"), &figure(|figure| figure.cell_size = Some(500)), Medium::Svg).unwrap_err();
    assert!(error.to_string().contains("smaller cell size"));
}

#[test]
fn a_strip_has_each_generation_as_it_would_be_drawn_alone() {
    let (glider, generations) = (named("glider"), [0u64, 1, 6]);
    let alone = figure(|figure| {
        (figure.framing, figure.cell_size, figure.counter) = (Framing::Viewport(rect((0, 0, 20, 6))), Some(10), true)
    });
    let mut together = alone.clone();
    together.strip = generations.map(Into::into).to_vec();
    let strip = png(&glider, &together);
    for (generation, number) in generations.into_iter().zip(0..) {
        let frame = png(&advanced(&glider, &generation.into()), &alone);
        let left = number * (strip.width - frame.width) / 2;
        assert_eq!(
            Vec::from_iter(strip.pixels.chunks(strip.width).flat_map(|row| &row[left..][..frame.width]).copied()),
            frame.pixels
        );
    }
    let svg = String::from_utf8(draw(&glider, &together, Medium::Svg)).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let captions =
        Vec::from_iter(document.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text()));
    assert_eq!(captions, ["Generation 0", "Generation 1", "Generation 6"]);
}

#[test]
fn a_period_map_has_a_colour_for_each_period_and_a_legend() {
    let pattern = scene(&[("pulsar", 0, 0), ("blinker", 20, 0)]);
    let map = figure(|figure| (figure.period_map, figure.cell_size) = (true, Some(1)));
    let (image, swatch) = (png(&pattern, &map), 12 * 12);
    let cells_in = |colour: [u8; 3]| image.places(|pixel| pixel == colour).len() - swatch;
    assert_eq!([[0, 114, 178], [230, 159, 0]].map(cells_in), [64, 4]);
    let svg = String::from_utf8(draw(&pattern, &map, Medium::Svg)).unwrap();
    assert!(["stator, 25 cells", "period 2, 4 cells", "period 3, 64 cells"].iter().all(|entry| svg.contains(entry)));
    assert!(Drawing::new(&named("glider"), &map, Medium::Png).unwrap_err().to_string().contains("is spaceship"));
}

#[test]
fn a_label_is_centred_on_its_cell_and_stays_text() {
    let (empty, framing) = (named("b!"), Framing::Viewport(rect((0, 0, 100, 100))));
    let labelled = |label: &str| {
        figure(|figure| {
            (figure.framing, figure.cell_size, figure.labels) = (framing.clone(), Some(4), vec![label.parse().unwrap()])
        })
    };
    let inked = png(&empty, &labelled("30,70,ЖΩЖ")).places(|pixel| pixel != WHITE);
    let middle = |along: fn(&(i64, i64)) -> i64| {
        (inked.iter().map(along).min().unwrap() + inked.iter().map(along).max().unwrap()) / 2
    };
    assert!((middle(|place| place.0) - 122).abs() <= 2 && (middle(|place| place.1) - 282).abs() <= 2);
    let svg = String::from_utf8(draw(&empty, &labelled("0,0,</text><b>&"), Medium::Svg)).unwrap();
    assert!(roxmltree::Document::parse(&svg).unwrap().descendants().any(|node| node.text() == Some("</text><b>&")));
}
