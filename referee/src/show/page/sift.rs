//! Lists that the reader can filter and sort. A list is a `section`, and a row an `article` in it
//! with `data-tags` and `data-ranks`. The rows are ranked here, so the script compares no scores,
//! which it could not hold exactly.

use std::cmp::Ordering;

use maud::{Markup, html};

pub const SCRIPT: &str = include_str!("sift.js");

/// The name of an order, and how it compares two rows.
pub type Order<Row> = (&'static str, fn(&Row, &Row) -> Ordering);

/// A choice among `tags`, each one word, and one among `orders`. Only the script shows them.
pub fn controls<Row>(tags: impl Iterator<Item = String>, orders: &[Order<Row>]) -> Markup {
    html! {
        div #sift hidden {
            select #filter aria-label="Filter" {
                option value="" { "Every verdict" }
                @for tag in tags { option { (tag) } }
            }
            select #order aria-label="Order" {
                option { "Default order" }
                @for (name, _) in orders { option { (name) } }
            }
            output.quiet {}
        }
    }
}

/// Each row's `data-ranks`: its place as given, and in each of `orders`.
pub fn ranks<Row>(rows: &[&Row], orders: &[Order<Row>]) -> Vec<String> {
    let mut ranks: Vec<String> = (0..rows.len()).map(|place| place.to_string()).collect();
    for (_, compare) in orders {
        let mut sorted: Vec<usize> = (0..rows.len()).collect();
        sorted.sort_by(|&a, &b| compare(rows[a], rows[b]));
        sorted.iter().enumerate().for_each(|(rank, &row)| ranks[row] += &format!(" {rank}"));
    }
    ranks
}
