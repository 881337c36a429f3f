//! Retake's speed targets, each measured beside its peer in one run.
//!
//! `make bench` runs them all, and `make bench ONLY=mix` the ones whose names hold `mix`.

mod bench;
mod cutscene;
mod doom;
mod engines;
mod hook;
mod mix;
mod racer;
mod scale;
mod sdk;
mod seek;
mod takes;
mod video;
mod view;
mod web;

use bench::Bench;

type Benchmark = (&'static str, fn(&Bench));

const BENCHMARKS: &[Benchmark] = &[
    ("cutscene", cutscene::run),
    ("doom", doom::run),
    ("engines", engines::run),
    ("hook", hook::run),
    ("mix", mix::run),
    ("racer", racer::run),
    ("scale", scale::run),
    ("sdk", sdk::run),
    ("seek", seek::run),
    ("takes", takes::run),
    ("video-cpu", video::cpu),
    ("video-memory", video::memory),
    ("view", view::run),
    ("web", web::run),
];

fn main() {
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_chosen = |name: &str| only.as_ref().is_none_or(|only| name.contains(only));
    let names = Vec::from_iter(BENCHMARKS.iter().map(|(name, _)| *name));
    assert!(names.iter().any(|name| is_chosen(name)), "the groups are {}", names.join(", "));
    for (name, run) in BENCHMARKS.iter().filter(|(name, _)| is_chosen(name)) {
        println!("\n{name}");
        run(&Bench::new());
    }
}
