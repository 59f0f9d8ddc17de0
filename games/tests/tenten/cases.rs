//! Reads the problems with known answers in `data/`. The benchmark uses this file too.

use serde_json::Value;
use stickler_games::tenten::{Block, Board, Position, Solution};

pub struct Case {
    pub name: String,
    pub board: Board,
    pub blocks: Vec<Block>,
    pub json: Value,
}

impl Case {
    pub fn highest(&self) -> Option<Solution> {
        let answer = &self.json["highest"];
        let score = answer["score"].as_u64()?;
        Some(Solution {
            score,
            positions: pairs(&answer["positions"]).map(Position::from).collect(),
        })
    }
}

pub fn read(lines: &str) -> Vec<Case> {
    let case = |line| {
        let json: Value = serde_json::from_str(line).unwrap();
        let size = json["size"].as_u64().unwrap() as usize;
        let blocks = json["blocks"].as_array().unwrap().iter();
        Case {
            name: json["name"].as_str().unwrap().to_owned(),
            board: Board::with_filled(size, pairs(&json["filled"])).unwrap(),
            blocks: blocks.map(|dots| Block::new(pairs(dots)).unwrap()).collect(),
            json,
        }
    };
    lines.lines().map(case).collect()
}

pub fn pairs(list: &Value) -> impl Iterator<Item = (i32, i32)> + '_ {
    let number = |n: &Value| n.as_i64().unwrap() as i32;
    list.as_array().unwrap().iter().map(move |pair| (number(&pair[0]), number(&pair[1])))
}
