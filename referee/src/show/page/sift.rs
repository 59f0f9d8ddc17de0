//! Lists that the reader can filter and sort. A list is a `section`, and a row an `article` in it
//! with `data-tags` and `data-ranks`. The rows are ranked here, so the script compares no scores,
//! which it could not hold exactly.

use std::cmp::Ordering;

use maud::{Markup, html};

use crate::store::CaseRecords;

pub const SCRIPT: &str = include_str!("sift.js");

type Compare<'a> = dyn Fn(&CaseRecords, &CaseRecords) -> Ordering + 'a;

pub struct Order<'a> {
    pub name: String,
    pub compare: Box<Compare<'a>>,
}

impl<'a> Order<'a> {
    /// The greatest `key` first.
    pub fn falling<Key: Ord>(name: &str, key: impl Fn(&CaseRecords) -> Key + 'a) -> Self {
        Order { name: name.to_owned(), compare: Box::new(move |a, b| key(b).cmp(&key(a))) }
    }

    /// The indices of `rows`, sorted.
    pub fn of(&self, rows: &[&CaseRecords]) -> Vec<usize> {
        let mut sorted: Vec<usize> = (0..rows.len()).collect();
        sorted.sort_by(|&a, &b| (self.compare)(rows[a], rows[b]));
        sorted
    }
}

/// Menus to filter by `tags`, each one word, and to sort by `orders`. The script unhides them.
pub fn controls(tags: impl Iterator<Item = String>, orders: &[Order]) -> Markup {
    html! {
        div #sift hidden {
            select #filter aria-label="Filter" {
                option value="" { "Every verdict" }
                @for tag in tags { option { (tag) } }
            }
            select #order aria-label="Order" {
                option { "Default order" }
                @for order in orders { option { (order.name) } }
            }
            output.quiet {}
        }
    }
}

/// Each row's `data-ranks`: its place as given, and in each of `orders`.
pub fn ranks(rows: &[&CaseRecords], orders: &[Order]) -> Vec<String> {
    let mut ranks: Vec<String> = (0..rows.len()).map(|place| place.to_string()).collect();
    for order in orders {
        for (rank, row) in order.of(rows).into_iter().enumerate() {
            ranks[row] += &format!(" {rank}");
        }
    }
    ranks
}
