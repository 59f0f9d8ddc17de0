//! Programs alone and in talk: their limits, and the races between a bot and its judge.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::Duration;

use stickler_referee::model::{Halt, Limits, Speaker, Stop};
use stickler_referee::process::{
    Breach, Budget, Ended, Launch, Streams, Talk, run_alone, run_talk,
};

const AMPLE: Budget = Budget::wall(Duration::from_secs(120));
const BRIEF: Budget = Budget::wall(Duration::from_millis(300));

fn sh(script: &str, budget: Budget) -> Launch {
    Launch::new("sh".into(), &["sh", "-c", script], budget)
}

/// How `script` ends on `input`, and what it wrote.
fn run(script: &str, budget: Budget, input: &[u8]) -> (Ended, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let [stdin, stdout] = ["in", "out"].map(|name| folder.path().join(name));
    fs::write(&stdin, input).unwrap();
    let ended =
        run_alone(sh(script, budget), Streams::new(Some(&stdin), &stdout), &Stop::default())
            .unwrap();
    (ended, fs::read(stdout).unwrap())
}

fn meet(bot: Launch, judge: Launch, relay: bool) -> Talk {
    run_talk(bot, judge, relay, |judge| !judge.is_clean(), &Stop::default()).unwrap()
}

/// Checks all the `items` at the same time, so that their waits overlap.
fn at_once<T: Send>(items: impl IntoIterator<Item = T>, check: impl Fn(T) + Sync) {
    thread::scope(|scope| {
        for item in items {
            scope.spawn(|| check(item));
        }
    });
}

/// Plays the two in `rounds` of eight at once, which is load enough to reorder them, with and
/// without a relay.
fn always(rounds: usize, bot: &str, judge: &str, holds: impl Fn(&Talk) -> bool + Sync) {
    at_once([false, true].repeat(4), |relay| {
        for _ in 0..rounds {
            let talk = meet(sh(bot, AMPLE), sh(judge, AMPLE), relay);
            assert!(holds(&talk), "{talk:?}");
        }
    });
}

/// A command that fills `mb` of memory and is gone in some milliseconds.
fn fill(mb: u64) -> String {
    format!("dd if=/dev/zero of=/dev/null bs={} count=1", mb << 20)
}

#[test]
fn a_program_alone_gets_its_bytes_and_leaves_its_bytes_status_and_stderr() {
    let (ended, output) = run("cat; echo oops >&2; exit 3", AMPLE, b"\xff\r\n# kept");
    assert_eq!(output, b"\xff\r\n# kept");
    assert_eq!((ended.code(), ended.breach, &*ended.stderr), (Some(3), None, "oops\n"));
}

#[test]
fn a_missing_program_or_input_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let (output, stop) = (folder.path().join("out"), Stop::default());
    let absent = |name: &str| Launch::new(name.into(), &["/absent"], AMPLE);
    let halt = run_alone(absent("the bot"), Streams::new(None, &output), &stop).unwrap_err();
    assert_eq!(halt.to_string(), "cannot start the bot: /absent was not found");
    let halt =
        run_alone(sh("cat", AMPLE), Streams::new(Some(Path::new("/absent")), &output), &stop);
    assert!(matches!(halt, Err(Halt::Input(_))));
    let halt = run_talk(sh("cat", AMPLE), absent("the judge"), false, |_| true, &stop).unwrap_err();
    assert_eq!(halt.to_string(), "cannot start the judge: /absent was not found");
}

#[test]
fn processor_time_counts_children_and_orphans_and_ends_between_samples() {
    let limit = |us| Budget { cpu: Some(Duration::from_micros(us)), ..AMPLE };
    assert_eq!(run("exit 0", limit(1), b"").0.breach, Some(Breach::Cpu));
    for script in ["yes >/dev/null; exit", "(yes >/dev/null &); sleep 600"] {
        let ended = run(script, limit(100_000), b"").0;
        assert_eq!((ended.breach, ended.exit), (Some(Breach::Cpu), None));
        assert!(ended.cpu_us > 100_000);
    }
    assert!(run("sleep 0.3", limit(200_000), b"").0.is_clean());
}

#[test]
fn an_idle_program_is_stopped_by_the_clock() {
    let ended = run("sleep 600", BRIEF, b"").0;
    assert_eq!((ended.breach, ended.exit), (Some(Breach::Wall), None));
}

#[test]
#[cfg(target_os = "linux")]
fn a_brief_peak_of_memory_is_caught_and_the_referees_own_is_not_counted() {
    let ours = std::hint::black_box(vec![1_u8; 60 << 20]);
    let limit = |mb| Budget { memory_mb: Some(mb), ..AMPLE };
    assert!(run("exit 0", limit(20), b"").0.is_clean());
    drop(ours);
    // It is over this limit only for the last instant of its life.
    let ended = run(&fill(300), limit(300), b"").0;
    assert!(matches!(ended.breach, Some(Breach::Memory { used_mb: 301..310 })), "{ended:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_stack_may_grow_as_large_as_the_memory() {
    let output = run("ulimit -s", Budget::of(Limits::per_case(60_000, 400)), b"").1;
    let kb = String::from_utf8(output).unwrap();
    assert!(kb == "unlimited\n" || kb.trim().parse::<u64>().unwrap() >= 400 << 10, "{kb}");
}

#[test]
fn output_may_be_as_long_as_its_limit_and_a_flood_is_cut_there() {
    let limit = Budget { output_bytes: Some(5), ..AMPLE };
    assert!(run("printf 12345", limit, b"").0.is_clean());
    for script in ["printf 123456", "yes"] {
        let (ended, output) = run(script, limit, b"");
        assert_eq!((ended.breach, output.len()), (Some(Breach::Output), 5));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_outlives_a_program_even_in_a_session_of_its_own() {
    let script = "sleep 600 & echo $!; setsid sleep 600 & echo $!";
    for pid in String::from_utf8(run(script, AMPLE, b"").1).unwrap().lines() {
        assert!(!Path::new("/proc").join(pid).exists());
    }
}

#[test]
fn a_relay_takes_down_who_said_what() {
    let bot = sh("read a; echo $a$a; printf bye", AMPLE);
    let talk = meet(bot, sh("echo 4; read b; [ $b = 44 ] && cat >/dev/null", AMPLE), true);
    assert!(talk.bot.is_clean() && talk.judge.is_clean());
    let said = talk.dialogue.unwrap().into_iter().map(|said| (said.speaker.unwrap(), said.line));
    let expected = [(Speaker::Judge, "4"), (Speaker::Bot, "44"), (Speaker::Bot, "bye")];
    assert!(said.eq(expected.map(|(by, line)| (by, line.to_owned()))));
}

sweep!(a_bot_that_crashes_because_a_rejecting_judge_has_gone_is_second, sample: 1, whole: 10);
fn a_bot_that_crashes_because_a_rejecting_judge_has_gone_is_second(rounds: usize) {
    for judge in ["read a; exit 1", "read a; exec >&-; sleep 0.05; exit 1"] {
        always(rounds, "echo wrong; read b || exit 9", judge, |talk| talk.judge_first);
    }
}

sweep!(a_judge_that_rejects_because_the_bot_has_gone_is_second, sample: 1, whole: 10);
fn a_judge_that_rejects_because_the_bot_has_gone_is_second(rounds: usize) {
    for judge in ["read a || exit 1", "echo all; exec >&-; read a || exit 1"] {
        always(rounds, "exit 9", judge, |talk| {
            !talk.judge_first && talk.bot.code() == Some(9) && talk.judge.code() == Some(1)
        });
    }
}

sweep!(neither_side_gets_sigpipe_or_is_stuck_on_a_full_pipe, sample: 1, whole: 10);
fn neither_side_gets_sigpipe_or_is_stuck_on_a_full_pipe(rounds: usize) {
    let flood = "head -c 300000 /dev/zero";
    always(rounds, flood, "exit 0", |talk| talk.bot.is_clean());
    always(rounds, "exit 0", flood, |talk| talk.judge.is_clean());
}

#[test]
fn a_rejection_stops_the_bot_and_an_acceptance_does_not() {
    let talk = meet(sh("sleep 600", AMPLE), sh("exit 1", AMPLE), false);
    assert!(talk.judge_first && !talk.bot.is_fault());
    let talk = meet(sh("cat; exit 9", AMPLE), sh("exit 0", AMPLE), false);
    assert_eq!(talk.bot.code(), Some(9));
    let talk = meet(sh("yes", Budget { output_bytes: Some(99), ..AMPLE }), sh(":", AMPLE), false);
    assert_eq!(talk.bot.breach, Some(Breach::Output));
}

#[test]
#[cfg(target_os = "linux")]
fn a_talk_is_over_the_output_limit_only_as_a_flood_that_the_judge_reads() {
    let breach = |bot| {
        let bot = sh(bot, Budget { output_bytes: Some(99), ..AMPLE });
        meet(bot, sh("cat >/dev/null", AMPLE), false).bot.breach
    };
    assert_eq!(breach("yes"), Some(Breach::Output));
    assert_eq!(breach("seq 1000; head -c 99000000 /dev/zero >/dev/null; sleep 0.1"), None);
}

#[test]
fn the_bot_sees_at_once_that_the_judge_has_closed_its_output() {
    let judge = sh("echo 1; exec >&-; read a; [ $a = seen ]", AMPLE);
    assert!(meet(sh("cat >/dev/null; echo seen", AMPLE), judge, false).judge.is_clean());
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_judge_spends_its_own_time_and_not_the_bots() {
    at_once(["sleep 0.5", "a=$(sleep 0.5)", "timeout 0.5 yes >/dev/null"], |delay| {
        let talk = meet(sh("read a", BRIEF), sh(&format!("{delay}; echo 1"), AMPLE), false);
        assert!(talk.bot.is_clean(), "{talk:?}");
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_judge_that_never_speaks_runs_out_of_its_own_time() {
    let talk = meet(sh("read a", BRIEF), sh("sleep 600", BRIEF), false);
    assert!(talk.judge.breach == Some(Breach::Wall) && talk.bot.breach.is_none());
}

#[test]
fn a_judge_that_waits_for_the_bot_spends_the_bots_time() {
    at_once(["read a", "sleep 600"], |bot| {
        let bot = sh(bot, Budget::wall(Duration::from_millis(600)));
        let talk = meet(bot, sh("read a", BRIEF), false);
        assert_eq!((talk.bot.breach, talk.judge.breach), (Some(Breach::Wall), None));
        assert!(!talk.judge_first);
    });
}
