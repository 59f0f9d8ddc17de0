//! Problems of every common shape, each with a bug planted in its bot, for the tests and the benchmark.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg as Random;

pub struct Planted {
    pub name: &'static str,
    /// An input of 1 to 3 kB, which the bot need not fail.
    pub generate: fn(&mut Random) -> String,
    /// The shortest failing input that is known.
    pub least: &'static str,
    solve: fn(&mut Reader) -> Option<Answers>,
}

/// The right one, and the bot's.
pub type Answers = (Vec<i64>, Vec<i64>);

impl Planted {
    /// `None` if the input is invalid.
    pub fn answers(&self, input: &str) -> Option<Answers> {
        let mut reader = Reader(input.strip_suffix('\n')?.split('\n'));
        (self.solve)(&mut reader).filter(|_| reader.0.next().is_none())
    }

    pub fn fails(&self, input: &str) -> bool {
        self.answers(input).is_some_and(|(right, given)| right != given)
    }

    pub fn failing_input(&self, seed: u64) -> String {
        let mut random = <Random as rand::SeedableRng>::seed_from_u64(seed);
        std::iter::repeat_with(|| (self.generate)(&mut random))
            .find(|input| self.fails(input))
            .unwrap()
    }
}

struct Reader<'a>(std::str::Split<'a, char>);

impl Reader<'_> {
    fn list(&mut self, count: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        let numbers =
            self.0.next()?.split(' ').map(|token| token.parse().ok().filter(|n| range.contains(n)));
        numbers.collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() as i64 == count)
    }

    fn counts<const N: usize>(&mut self) -> Option<[i64; N]> {
        self.list(N as i64, 1..=100_000)?.try_into().ok()
    }

    fn array(&mut self) -> Option<Vec<i64>> {
        let [n] = self.counts()?;
        self.list(n, 0..=1_000_000_000)
    }

    /// The distances in a connected graph of `n` nodes with no loops or double edges, by its
    /// weights and by steps.
    fn graph(&mut self, n: i64, m: i64, first: i64, is_weighted: bool) -> Option<[Vec<i64>; 2]> {
        let mut edges: Vec<(usize, usize, i64)> = Vec::new();
        for _ in 0..m {
            let line = self.list(2 + i64::from(is_weighted), 0..=1000)?;
            let [a, b] =
                [line[0].min(line[1]), line[0].max(line[1])].map(|end| (end - first) as usize);
            let weight = line.get(2).copied().unwrap_or(1);
            (a != b
                && b.max(a) < n as usize
                && weight > 0
                && edges.iter().all(|e| (e.0, e.1) != (a, b)))
            .then_some(())?;
            edges.push((a, b, weight));
        }
        let mut best = vec![[(i64::MAX / 2, i64::MAX / 2); 2]; n as usize];
        best[0] = [(0, 0); 2];
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (from, to, weight) in edges.iter().flat_map(|&(a, b, w)| [(a, b, w), (b, a, w)]) {
                for (kind, step) in [0, 1].into_iter().enumerate() {
                    let reached = (best[from][kind].0 + step, best[from][kind].1 + weight);
                    is_settled &= best[to][kind] <= reached;
                    best[to][kind] = best[to][kind].min(reached);
                }
            }
        }
        let distances = [0, 1].map(|kind| Vec::from_iter(best.iter().map(|node| node[kind].1)));
        distances[0].iter().all(|&distance| distance < i64::MAX / 2).then_some(distances)
    }
}

fn line(numbers: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ") + "\n"
}

fn array(random: &mut Random, n: i64, most: i64) -> String {
    line([n]) + &line((0..n).map(|_| random.random_range(0..=most)))
}

fn word(random: &mut Random, length: usize, letters: &[u8]) -> String {
    (0..length)
        .map(|_| char::from(letters[random.random_range(0..letters.len())]))
        .collect::<String>()
        + "\n"
}

fn span(random: &mut Random, n: i64) -> [i64; 2] {
    let left = random.random_range(1..=n);
    [left, random.random_range(left..=n)]
}

/// The edges of a connected graph.
fn edges(random: &mut Random, n: i64, m: i64, first: i64, heaviest: Option<i64>) -> String {
    let mut names = Vec::from_iter(first..first + n);
    names.shuffle(random);
    let mut pairs = Vec::from_iter((1..n).map(|node| (random.random_range(0..node), node)));
    while (pairs.len() as i64) < m {
        let [a, b] = span(random, n).map(|end| end - 1);
        pairs.extend((a != b && !pairs.contains(&(a, b))).then_some((a, b)));
    }
    pairs.shuffle(random);
    let weight = |random: &mut Random| heaviest.map(|most| random.random_range(1..=most));
    pairs
        .iter()
        .map(|&(a, b)| {
            line([names[a as usize], names[b as usize]].into_iter().chain(weight(random)))
        })
        .collect()
}

fn one(right: i64, given: i64) -> Option<Answers> {
    Some((vec![right], vec![given]))
}

fn longest_rise(numbers: &[i64], is_strict: bool) -> i64 {
    let mut ends: Vec<i64> = Vec::new();
    for &number in numbers {
        let length = ends.partition_point(|&end| end < number || !is_strict && end == number);
        ends.splice(length..ends.len().min(length + 1), [number]);
    }
    ends.len() as i64
}

/// The longest path in a tree, and the longest through its root. Parents come before their children.
fn diameters(parents: &[usize]) -> Option<Answers> {
    let mut arms = vec![[0; 2]; parents.len() + 1];
    for (child, &parent) in parents.iter().enumerate().rev() {
        let arm = arms[child + 1][1] + 1;
        arms[parent] = [arms[parent][0].max(arm.min(arms[parent][1])), arms[parent][1].max(arm)];
    }
    one(arms.iter().map(|[a, b]| a + b).max()?, arms[0][0] + arms[0][1])
}

pub const ALL: [Planted; 11] = [
    Planted {
        name: "array: equal numbers rise",
        generate: |random| array(random, 400, 300),
        least: "2\n0 0\n",
        solve: |input| {
            input.array().and_then(|a| one(longest_rise(&a, true), longest_rise(&a, false)))
        },
    },
    Planted {
        name: "array: the sum overflows",
        generate: |random| array(random, 200, 1_000_000_000),
        least: "3\n999999999 999999999 999999999\n",
        solve: |input| {
            input.array().map(|a| a.iter().sum()).and_then(|sum: i64| one(sum, (sum as i32).into()))
        },
    },
    Planted {
        name: "tests: a maximum is left over",
        generate: |random| {
            line([20]) + &String::from_iter((10..30).map(|n| array(random, n, 9999)))
        },
        least: "2\n1\n1\n1\n0\n",
        solve: |input| {
            let right = (0..input.counts::<1>()?[0])
                .map(|_| input.array()?.into_iter().max())
                .collect::<Option<Vec<_>>>()?;
            let given =
                (0..right.len()).filter_map(|test| right[..=test].iter().copied().max()).collect();
            Some((right, given))
        },
    },
    Planted {
        name: "tests of graphs: fewest steps",
        generate: |random| {
            line([12])
                + &String::from_iter(
                    (8..20).map(|n| line([n, n + 5]) + &edges(random, n, n + 5, 0, Some(9))),
                )
        },
        least: "1\n3 3\n0 1 1\n1 2 1\n0 2 3\n",
        solve: |input| {
            let tests = (0..input.counts::<1>()?[0]).map(|_| {
                let [n, m] = input.counts()?;
                input
                    .graph(n, m, 0, true)
                    .map(|[right, given]| (right[n as usize - 1], given[n as usize - 1]))
            });
            tests.collect()
        },
    },
    Planted {
        name: "grid: no step goes up",
        generate: |random| {
            let mut grid = String::from_iter((0..40).map(|_| word(random, 50, b"...#")));
            for mark in ["S", "E"] {
                let cell = random.random_range(0..40) * 51 + random.random_range(0..50);
                grid.replace_range(cell..=cell, mark);
            }
            line([40, 50]) + &grid
        },
        least: "2 1\nE\nS\n",
        solve: |input| {
            let [rows, columns] = input.counts()?.map(|count| count as usize);
            let row = |_| {
                input.0.next().filter(|row| {
                    row.len() == columns && row.bytes().all(|cell| b".#SE".contains(&cell))
                })
            };
            let grid = (0..rows)
                .map(row)
                .map(|row| Some(row?.to_owned() + "#"))
                .collect::<Option<String>>()?;
            let [start, end] =
                ['S', 'E'].map(|mark| grid.find(mark).filter(|_| grid.matches(mark).count() == 1));
            let reaches = |steps: &[isize]| {
                let (mut cells, mut open) = (grid.clone().into_bytes(), vec![start?]);
                while let Some(cell) = open.pop() {
                    if cells.get_mut(cell).is_some_and(|cell| std::mem::replace(cell, b'#') != b'#')
                    {
                        open.extend(steps.iter().map(|&step| cell.wrapping_add_signed(step)));
                    }
                }
                Some(i64::from(cells[end?] == b'#'))
            };
            let down = columns as isize + 1;
            one(reaches(&[1, -1, down, -down])?, reaches(&[1, -1, down])?)
        },
    },
    Planted {
        name: "graph: fewest steps",
        generate: |random| line([80, 200]) + &edges(random, 80, 200, 1, Some(1000)),
        least: "3 3\n1 2 1\n2 3 1\n1 3 3\n",
        solve: |input| {
            let [n, m] = input.counts()?;
            input.graph(n, m, 1, true).map(<(_, _)>::from)
        },
    },
    Planted {
        name: "tree: depth 4 is too deep",
        generate: |random| line([300]) + &edges(random, 300, 299, 1, None),
        least: "5\n1 2\n2 3\n3 4\n4 5\n",
        solve: |input| {
            let [n] = input.counts()?;
            let depth = input.graph(n, n - 1, 1, false)?[0].iter().copied().max()?;
            one(depth, depth.min(3))
        },
    },
    Planted {
        name: "parents: the diameter meets the root",
        generate: |random| {
            line([500]) + &line((1..500).map(|node| random.random_range(node / 2 + 1..=node)))
        },
        least: "6\n1 2 2 3 4\n",
        solve: |input| {
            let [n] = input.counts()?;
            let parents = input.list(n - 1, 1..=n)?.into_iter().zip(1..);
            diameters(
                &parents
                    .map(|(parent, child)| (parent <= child).then_some(parent as usize - 1))
                    .collect::<Option<Vec<_>>>()?,
            )
        },
    },
    Planted {
        name: "permutation: each swap mends two",
        generate: |random| {
            let mut order = Vec::from_iter(1..=500);
            order.shuffle(random);
            line([500]) + &line(order)
        },
        least: "4\n2 3 4 1\n",
        solve: |input| {
            let mut order = Vec::from_iter(
                input.array()?.into_iter().map(|number| (number as usize).wrapping_sub(1)),
            );
            let (misplaced, mut swaps) =
                ((0..order.len()).filter(|&place| order[place] != place).count(), 0);
            for place in 0..order.len() {
                while order[place] != place {
                    let home = Some(order[place])
                        .filter(|&home| order.get(home).is_some_and(|&there| there != home))?;
                    order.swap(place, home);
                    swaps += 1;
                }
            }
            one(swaps, misplaced.div_ceil(2) as i64)
        },
    },
    Planted {
        name: "string and queries: only the ends match",
        generate: |random| {
            word(random, 800, b"abcdefgh")
                + &line([150])
                + &String::from_iter((0..150).map(|_| line(span(random, 800))))
        },
        least: "aaba\n1\n1 4\n",
        solve: |input| {
            let word = input
                .0
                .next()
                .filter(|word| word.bytes().all(|letter| letter.is_ascii_lowercase()))?
                .as_bytes();
            let queries = (0..input.counts::<1>()?[0]).map(|_| {
                let ends = input.list(2, 1..=word.len() as i64)?;
                let part = word.get(ends[0] as usize - 1..ends[1] as usize)?;
                Some((
                    i64::from(part.iter().eq(part.iter().rev())),
                    i64::from(part.first()? == part.last()?),
                ))
            });
            queries.collect()
        },
    },
    Planted {
        name: "array and updates: one is added, not set",
        generate: |random| {
            let numbers = array(random, 150, 9999);
            let query = |_| match random.random() {
                true => line([1, random.random_range(1..=150), random.random_range(0..=9999)]),
                false => line([2].into_iter().chain(span(random, 150))),
            };
            numbers + &line([120]) + &String::from_iter((0..120).map(query))
        },
        least: "1\n1\n2\n1 1 0\n2 1 1\n",
        solve: |input| {
            let mut right = input.array()?;
            let (mut given, mut answers) = (right.clone(), Answers::default());
            for _ in 0..input.counts::<1>()?[0] {
                let [kind, a, b] = input.list(3, 0..=1_000_000_000)?.try_into().ok()?;
                let (at, end) = ((a as usize).checked_sub(1)?, b as usize);
                match kind {
                    1 => (*right.get_mut(at)?, given[at]) = (b, given.get(at)? + b),
                    2 if at < end => answers.extend([(
                        right.get(at..end)?.iter().sum::<i64>(),
                        given[at..end].iter().sum::<i64>(),
                    )]),
                    _ => return None,
                }
            }
            Some(answers)
        },
    },
];
