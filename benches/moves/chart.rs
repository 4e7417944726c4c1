//! The README's chart: one bar for each level.

use crate::replay::Contest;

pub fn svg<'a>(contests: impl Iterator<Item = &'a Contest> + Clone) -> String {
    let longest = contests.clone().map(Contest::ratio).fold(1.0, f64::max);
    let height = 50 + 24 * contests.clone().count();
    let bar = |(row, contest): (usize, &Contest)| {
        let (y, width) = (40 + 24 * row, 400.0 * contest.ratio() / longest);
        let name = contest.name.replace(['<', '>', '&'], " ");
        let label = format!(
            "{:.0}× ({:.1} µs against {:.0})",
            contest.ratio(),
            contest.ours.mean,
            contest.rapier.mean
        );
        let (text_y, label_x) = (y + 13, 158.0 + width);
        format!(
            "<text x=\"142\" y=\"{text_y}\" text-anchor=\"end\">{name}</text>\
             <rect x=\"150\" y=\"{y}\" width=\"{width:.0}\" height=\"17\" fill=\"#1b9e6b\"/>\
             <text x=\"{label_x:.0}\" y=\"{text_y}\">{label}</text>\n"
        )
    };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 760 {height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect width=\"760\" height=\"{height}\" fill=\"white\"/>\n\
         <text x=\"150\" y=\"24\" font-weight=\"bold\">Speed of a wandering move, as a multiple of rapier's</text>\n{}</svg>\n",
        contests.enumerate().map(bar).collect::<String>()
    )
}
