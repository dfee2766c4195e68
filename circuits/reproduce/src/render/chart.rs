//! Charts on logarithmic axes, as SVG. They are narrow enough to be read on a phone.

use super::escape::xml;

const WIDTH: f64 = 460.0;
const PLOT_HEIGHT: f64 = 270.0;
const LINE: f64 = 18.0;
/// A generous width for one character of a label.
const CHARACTER: f64 = 6.8;
const GREY: &str = "#555";

/// Okabe and Ito's colours, which stay apart under colour blindness.
pub(super) const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#888888"];

/// How a point or a line is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: &'static str,
    pub(super) mark: Mark,
}

/// Each mark has the same meaning in every chart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    /// A full circle on a solid line.
    Measured,
    /// A hollow circle on a dashed line, for what a document says.
    Published,
    /// A diamond, for a measurement of a weakened hash.
    Weakened,
}

pub(super) struct Series {
    pub(super) label: String,
    pub(super) pen: Pen,
    pub(super) points: Vec<[f64; 2]>,
}

/// A logarithmic scale from values to pixels.
struct Axis {
    logarithms: [f64; 2],
    pixels: [f64; 2],
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>, pixels: [f64; 2]) -> Self {
        let widen = |[low, high]: [f64; 2], it: f64| [low.min(it), high.max(it)];
        let [low, high] = values.map(f64::log10).fold([f64::MAX, f64::MIN], widen);
        let margin = 0.08 * (high - low) + 0.03;
        Self { logarithms: [low - margin, high + margin], pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.logarithms, self.pixels);
        start + (value.log10() - low) / (high - low) * (end - start)
    }

    /// Round values, closer together on a short axis.
    fn ticks(&self) -> Vec<f64> {
        let [low, high] = self.logarithms;
        let digits: &[u8] = match high - low {
            ..1.0 => &[1, 2, 3, 4, 5, 6, 8],
            ..2.4 => &[1, 2, 5],
            _ => &[1],
        };
        let decade =
            |power| digits.iter().filter_map(move |it| format!("{it}e{power}").parse().ok());
        let all = (low.floor().max(-12.0) as i32..=high.min(15.0) as i32).flat_map(decade);
        all.filter(|tick: &f64| (low..=high).contains(&tick.log10())).collect()
    }
}

fn logarithmic(title: &str) -> String {
    format!("{title}, log scale")
}

/// Short enough to stand beside an axis.
fn tick_label(tick: f64) -> String {
    if (0.001..1e6).contains(&tick) { tick.to_string() } else { format!("{tick:e}") }
}

struct Svg(String);

impl Svg {
    fn text(&mut self, [x, y]: [f64; 2], anchor: &str, colour: &str, text: &str) {
        self.0 += &format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{colour}">{}</text>"#,
            xml(text)
        );
    }

    fn line(&mut self, points: &[[f64; 2]], colour: &str, is_dashed: bool) {
        let points: String = points.iter().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
        let dashes = if is_dashed { r#" stroke-dasharray="5 4""# } else { "" };
        self.0 +=
            &format!(r#"<polyline points="{points}" fill="none" stroke="{colour}"{dashes}/>"#);
    }

    fn point(&mut self, [x, y]: [f64; 2], Pen { colour, mark }: Pen, tip: &str) {
        // A hollow point is larger, so that it shows around a measurement that agrees with it.
        let (fill, radius) = if mark == Mark::Published { ("none", 6) } else { (colour, 4) };
        let (tag, place) = match mark {
            Mark::Weakened => ("path", format!(r#"d="M{x:.1} {y:.1}m-5 0l5-5 5 5-5 5z""#)),
            _ => ("circle", format!(r#"cx="{x:.1}" cy="{y:.1}" r="{radius}""#)),
        };
        self.0 += &format!(
            r#"<{tag} {place} fill="{fill}" stroke="{colour}" stroke-width="1.5"><title>{}</title></{tag}>"#,
            xml(tip)
        );
    }

    /// The ticks and the title of the horizontal axis, and grid lines up to `top`.
    fn x_axis(&mut self, axis: &Axis, [top, bottom]: [f64; 2], title: &str) {
        for tick in axis.ticks() {
            let x = axis.at(tick);
            self.line(&[[x, top], [x, bottom]], "#e4e4e4", false);
            self.text([x, bottom + 15.0], "middle", GREY, &tick_label(tick));
        }
        self.text([WIDTH / 2.0, bottom + 33.0], "middle", GREY, &logarithmic(title));
    }

    /// The legend in two columns from `top` down, and then the whole document.
    fn finish(mut self, title: &str, top: f64, legend: &[(&str, Pen)]) -> String {
        for (index, &(label, pen)) in legend.iter().enumerate() {
            let (x, y) = (60.0 + 200.0 * (index % 2) as f64, top + LINE * (index / 2) as f64);
            self.point([x, y], pen, label);
            self.text([x + 10.0, y + 4.0], "start", "#222", label);
        }
        let (height, title) = (top + LINE * legend.len().div_ceil(2) as f64, xml(title));
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{title}" font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="#fff"/><text x="4" y="16" font-size="14" font-weight="bold">{title}</text>{}</svg>{}"##,
            self.0, "\n"
        )
    }
}

/// A series of several points is a line. A series of one is a point with its label beside it,
/// unless the legend has that label.
pub(super) fn plot(
    title: &str,
    axes: [&str; 2],
    series: &[Series],
    legend: &[(&str, Pen)],
) -> String {
    let (left, right, top, bottom) = (52.0, WIDTH - 22.0, 44.0, 44.0 + PLOT_HEIGHT);
    let points = || series.iter().flat_map(|series| &series.points);
    let x = Axis::new(points().map(|point| point[0]), [left, right]);
    let y = Axis::new(points().map(|point| point[1]), [bottom, top]);
    let place = |point: &[f64; 2]| [x.at(point[0]), y.at(point[1])];

    let mut svg = Svg(String::new());
    svg.x_axis(&x, [top, bottom], axes[0]);
    svg.text([4.0, top - 8.0], "start", GREY, &logarithmic(axes[1]));
    for tick in y.ticks() {
        svg.line(&[[left, y.at(tick)], [right, y.at(tick)]], "#e4e4e4", false);
        svg.text([left - 5.0, y.at(tick) + 4.0], "end", GREY, &tick_label(tick));
    }
    let mut taken: Vec<_> =
        points().map(|point| Rectangle::around(place(point), 10.0, 10.0)).collect();
    for Series { label, pen, points } in series {
        let places: Vec<_> = points.iter().map(place).collect();
        svg.line(&places, pen.colour, pen.mark == Mark::Published);
        if let ([point], false) = (&places[..], legend.iter().any(|it| it.0 == label)) {
            let frame = Rectangle { x: [left, right], y: [top, bottom] };
            let area = free_area(*point, CHARACTER * label.chars().count() as f64, &taken, &frame);
            let nearest =
                [point[0].clamp(area.x[0], area.x[1]), point[1].clamp(area.y[0], area.y[1])];
            svg.line(&[*point, nearest], "#aaa", false);
            svg.text([area.x[0].midpoint(area.x[1]), area.y[1] - 3.0], "middle", pen.colour, label);
            taken.push(area);
        }
        for (&place, [x, y]) in places.iter().zip(points) {
            svg.point(place, *pen, &format!("{label}: {x}, {y}"));
        }
    }
    svg.finish(title, bottom + 52.0, legend)
}

/// One line for each row, with a point for each of its values. The legend has a pen for each.
pub(super) fn dots(
    title: &str,
    axis: &str,
    rows: &[(String, [Option<f64>; 2])],
    legend: &[(&str, Pen); 2],
) -> String {
    let (left, top, bottom) = (225.0, 28.0, 28.0 + LINE * rows.len() as f64);
    let x = Axis::new(rows.iter().flat_map(|row| row.1).flatten(), [left, WIDTH - 20.0]);
    let mut svg = Svg(String::new());
    svg.x_axis(&x, [top, bottom], axis);
    for (index, (label, values)) in rows.iter().enumerate() {
        let y = top + LINE * (index as f64 + 0.5);
        svg.text([left - 6.0, y + 4.0], "end", "#222", label);
        svg.line(&[[left, y], [WIDTH - 20.0, y]], "#eee", false);
        for (value, (kind, pen)) in values.iter().zip(legend) {
            value.inspect(|&it| svg.point([x.at(it), y], *pen, &format!("{label}, {kind}: {it}")));
        }
    }
    svg.finish(title, bottom + 52.0, legend)
}

struct Rectangle {
    x: [f64; 2],
    y: [f64; 2],
}

impl Rectangle {
    fn around([x, y]: [f64; 2], width: f64, height: f64) -> Self {
        Self { x: [x - width / 2.0, x + width / 2.0], y: [y - height / 2.0, y + height / 2.0] }
    }

    fn overlap(&self, other: &Self) -> f64 {
        let shared = |a: [f64; 2], b: [f64; 2]| (a[1].min(b[1]) - a[0].max(b[0])).max(0.0);
        shared(self.x, other.x) * shared(self.y, other.y)
    }
}

/// The place near `point` where a label covers least, and stays in the frame.
fn free_area([x, y]: [f64; 2], width: f64, taken: &[Rectangle], frame: &Rectangle) -> Rectangle {
    const HEIGHT: f64 = 14.0;
    let sides = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]];
    let areas = [5.0, 16.0, 30.0, 46.0].into_iter().flat_map(|gap| {
        sides.map(|side| side.map(f64::from)).map(|[across, down]| {
            let centre = [x + across * (gap + width / 2.0), y + down * (gap + HEIGHT / 2.0)];
            Rectangle::around(centre, width, HEIGHT)
        })
    });
    let hidden = |area: &Rectangle| {
        let covered: f64 = taken.iter().map(|other| area.overlap(other)).sum();
        (covered + width * HEIGHT - area.overlap(frame)).round() as u64
    };
    areas.min_by_key(hidden).expect("there are areas")
}
