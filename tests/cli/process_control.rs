//! Small misbehaving bots, and the verdict that each deserves.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::common::{Folder, PATIENT, WINNING, assert_has, column, wait_until};

/// Shell code that prints every winning move at once.
fn win() -> String {
    format!("printf '{}\\n'", WINNING.join("\\n"))
}

/// The one case of a run of the shell code `bot`, which must get `verdict`.
#[track_caller]
fn judge_in(folder: &Folder, bot: &str, options: &str, verdict: &str) -> Value {
    folder.write("bot.sh", bot);
    let line = format!("judge tetrasticks case.txt --bot 'sh bot.sh' {options}");
    let case = folder.json(&line, i32::from(verdict != "accepted"))["cases"][0].clone();
    assert_eq!(case["verdict"], verdict, "{case}");
    case
}

#[track_caller]
fn judge(bot: &str, options: &str, verdict: &str) -> Value {
    judge_in(&Folder::new(), bot, options, verdict)
}

fn replay(folder: &Folder, case: &Value) -> Value {
    serde_json::from_str(&folder.read(case["replay"].as_str().unwrap())).unwrap()
}

/// True of a zombie too.
fn exists(pid: &str) -> bool {
    Path::new("/proc").join(pid.trim()).exists()
}

#[test]
fn dripping_bytes_does_not_extend_the_deadline() {
    judge("while :; do printf X; sleep 0.05; done", "--first-turn-ms 400 --no-retry", "timeout");
}

#[test]
fn a_late_wrong_reply_is_a_timeout() {
    let bot = format!("echo {}; sleep 60; echo X 0 0 0 0", WINNING[0]);
    let case = judge(&bot, "--first-turn-ms 120000 --turn-ms 100", "timeout");
    assert_eq!(case["turns"], 2);
    assert_has(&case["detail"], "100 ms");
}

#[test]
fn a_silent_timeout_suggests_flushing_and_half_a_line_does_not() {
    assert_has(&judge("sleep 60", "--first-turn-ms 100", "timeout")["notes"], "flush");
    let bot = format!("printf '{}\\nI 0'; sleep 60", WINNING[0]);
    let notes = &judge(&bot, "--first-turn-ms 120000 --turn-ms 100", "timeout")["notes"];
    assert_has(notes, "no line ending");
    assert!(!notes.to_string().contains("flush"));
}

#[test]
fn a_timeout_says_when_the_board_is_harder_than_the_official_ones() {
    for (remaining, harder) in [(14, true), (15, false), (7, false)] {
        let line = format!(
            "fuzz tetrasticks -n 1 --remaining {remaining} --bot 'sleep 60' --first-turn-ms 20 --shrink-time 0"
        );
        let notes = Folder::new().json(&line, 1)["cases"][0]["notes"].to_string();
        assert_eq!(notes.contains("harder than any official test"), harder);
    }
}

#[test]
fn megabytes_of_stderr_are_drained_capped_and_kept_by_turn() {
    let folder = Folder::new();
    let bot = format!(
        "head -c 20000000 /dev/zero | tr '\\0' e >&2; echo last >&2; echo {}
         while read line && [ \"$line\" != 13 ]; do :; done; echo second >&2; echo {}; echo {}",
        WINNING[0], WINNING[1], WINNING[2]
    );
    let case = judge_in(&folder, &bot, &format!("{PATIENT} --replays r --all-replays"), "accepted");
    let turns = &replay(&folder, &case)["turns"];
    let first = turns[0]["stderr"].as_str().unwrap();
    assert!(first.len() < 10_000 && first.contains("bytes cut") && first.ends_with("elast\n"));
    assert_eq!(turns[1]["stderr"], "second\n");
}

#[test]
fn a_bot_that_prints_every_move_and_exits_is_accepted_whatever_its_status() {
    judge(&format!("{}; exit 3", win()), PATIENT, "accepted");
    judge(&win().replace("\\n", "\\r"), PATIENT, "accepted");
    judge(&win().replace("\\n", "\\r\\n"), PATIENT, "accepted");
}

#[test]
fn a_bot_that_never_reads_does_not_block_the_judge() {
    // The replies come back in later turns' input, which then outgrows any pipe.
    let folder = Folder::new();
    folder.write("case.txt", "FIJLNOPRTUVWXYZ");
    let moves = folder.json("solve tetrasticks case.txt", 0)["moves"].clone();
    let padded =
        |m: &Value| m.as_str().unwrap().replace(' ', &format!(" {}", "0".repeat(2000))) + "\n";
    folder.write("moves", moves.as_array().unwrap().iter().map(padded).collect::<String>());
    judge_in(&folder, "cat moves; sleep 600", PATIENT, "accepted");
}

#[test]
fn a_wrong_answer_followed_by_a_crash_is_a_wrong_answer() {
    judge("echo I 0 0 5 5; kill -SEGV $$", PATIENT, "wrong-answer");
}

#[test]
fn a_crash_names_its_code_or_signal_and_shows_the_last_of_stderr() {
    assert_has(&judge("kill -SEGV $$", PATIENT, "crash")["detail"], "SIGSEGV");
    let folder = Folder::new();
    assert_has(
        &judge_in(&folder, "seq 500 >&2; echo oops >&2; exit 7", PATIENT, "crash")["detail"],
        "code 7",
    );
    let text = folder.stdout(&format!("judge tetrasticks case.txt --bot 'sh bot.sh' {PATIENT}"), 1);
    assert_has(text, "| 500\n      | oops");
}

#[test]
fn ending_the_output_early_is_a_crash() {
    assert_has(&judge("printf 'X 0 0 0 0'", PATIENT, "crash")["detail"], "code 0");
    assert_has(&judge("exec >&-; sleep 600", PATIENT, "crash")["detail"], "closed its output");
    assert_has(&judge("sleep 600 & exit 4", PATIENT, "crash")["detail"], "code 4");
}

#[test]
fn an_endless_line_is_over_the_output_limit() {
    judge("yes | tr -d '\\n'", PATIENT, "output-limit");
}

#[test]
fn bytes_that_are_not_utf8_are_malformed() {
    assert_has(&judge("printf 'X \\377\\n'", PATIENT, "malformed")["detail"], "UTF-8");
}

#[test]
fn memory_in_use_counts_and_that_of_children_too() {
    let options = format!("{PATIENT} --memory-mb 100");
    let hog =
        |mb| format!("python3 -S -c 'import time; x = b\"x\" * ({mb} << 20); time.sleep(600)'");
    judge(&format!("exec {}", hog(300)), &options, "memory-limit");
    judge(&format!("{0} & {0} & {0} & wait", hog(50)), &options, "memory-limit");
}

#[test]
fn memory_that_is_only_reserved_or_is_shared_does_not_count() {
    let script = "import mmap, os, time
reserved = mmap.mmap(-1, 2 << 30, flags=mmap.MAP_PRIVATE)
shared = b'x' * (50 << 20)
os.fork(); os.fork(); time.sleep(0.2)";
    judge(
        &format!("python3 -S -c \"{script}\" && {}", win()),
        &format!("{PATIENT} --memory-mb 150"),
        "accepted",
    );
}

#[test]
fn memory_counts_after_the_main_thread_has_ended() {
    let script = "import ctypes, threading, time
def hog(): time.sleep(0.2); x = b'x' * (200 << 20); time.sleep(600)
threading.Thread(target=hog).start(); ctypes.CDLL(None).pthread_exit(None)";
    let options = format!("{PATIENT} --memory-mb 100");
    judge(&format!("exec python3 -S -c \"{script}\""), &options, "memory-limit");
}

#[test]
fn an_orphans_memory_counts() {
    let hog = "python3 -S -c 'import time; x = b\"x\" * (200 << 20); time.sleep(600)'";
    let options = format!("{PATIENT} --memory-mb 100");
    judge(&format!("({hog} &); sleep 600"), &options, "memory-limit");
    judge(&format!("(setsid {hog} &); sleep 600"), &options, "memory-limit");
}

#[test]
fn a_bot_that_starts_subprocesses_is_counted_once() {
    // The first child is held, still in its parent's memory, until the pipe has a writer.
    let script = "import os, subprocess
x = b'x' * (90 << 20)
os.mkfifo('pipe'); os.system('(sleep 0.3; : > pipe) &')
os.posix_spawn('/bin/true', ['true'], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 0, 'pipe', 0, 0)])
for _ in range(100): subprocess.run('true'); os.fork() or os._exit(0); os.wait()";
    let bot = format!("python3 -S -c \"{script}\" && {}", win());
    judge(&bot, &format!("{PATIENT} --memory-mb 130"), "accepted");
}

#[test]
fn few_descriptors_mean_fewer_matches_at_once_and_too_few_are_named() {
    let folder = Folder::new();
    folder.write("bot", format!("#!/bin/sh\nsleep 0.05; {}", win()));
    (0..24).for_each(|n| folder.write(&format!("cases/{n}"), crate::common::CASE));
    let under = |limit: &str| {
        let run = format!("chmod +x bot; ulimit {limit}; exec \"$0\" \"$@\"");
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &run,
            crate::common::STICKLER,
            "judge",
            "tetrasticks",
            "cases",
            "--bot",
            "./bot",
        ]);
        shell.args(["-j", "24"]).args(PATIENT.split(' ')).current_dir(folder.path(""));
        shell.output().unwrap()
    };
    for limit in ["-S -n 8", "-n 64"] {
        assert_has(String::from_utf8_lossy(&under(limit).stdout), "24 passed");
    }
    assert_has(String::from_utf8_lossy(&under("-n 8").stderr), "Too many open files");
}

#[test]
fn the_whole_process_group_is_killed_and_reaped() {
    let folder = Folder::new();
    let bot = format!(
        "trap '' TERM; sleep 600 & echo $! $$ > pids; (sleep 600 & echo $! >> pids); {}; wait",
        win()
    );
    judge_in(&folder, &bot, PATIENT, "accepted");
    let pids = folder.read("pids");
    assert_eq!(pids.split_whitespace().map(exists).collect::<Vec<_>>(), [false; 3]);
}

#[test]
fn a_child_that_leaves_the_group_is_measured_and_killed_all_the_same() {
    let folder = Folder::new();
    let hog =
        "import os, time; print(os.getpid(), flush=True); x = b'x' * (300 << 20); time.sleep(600)";
    let bot = format!("timeout 600 python3 -S -c \"{hog}\" > pid; echo done");
    judge_in(&folder, &bot, &format!("{PATIENT} --memory-mb 100"), "memory-limit");
    assert!(!exists(&folder.read("pid")));
}

#[test]
fn ctrl_c_kills_the_bots_and_keeps_the_results_so_far() {
    let folder = Folder::new();
    let bot = "if [ -e seen ]; then sleep 600 & echo $! > new; mv new pid; wait; fi; touch seen";
    folder.write("bot.sh", format!("{bot}; {}", win()));
    let line = format!(
        "judge tetrasticks case.txt case.txt -j 1 --bot 'sh bot.sh' --results r.json {PATIENT}"
    );
    let run = folder.process(&line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the second match", || folder.path("pid").exists());
    wait_until("the first result", || folder.path("r.json").exists());
    Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap();

    let output = run.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_has(String::from_utf8_lossy(&output.stdout), "1 passed, 0 failed");
    assert!(!exists(&folder.read("pid")));
    assert_eq!(column(&folder.json("report r.json", 0), "verdict"), ["accepted"]);
}

#[test]
fn a_timeout_is_played_again_with_no_other_match_running() {
    // The first process to start hangs on turn 2. The others take their time, and note who else runs.
    let bot = format!(
        "if mkdir first; then echo {}; sleep 600; fi
         echo $$ >&2; touch running.$$; sleep 0.2; echo running.* > company.$$; rm running.$$; {}",
        WINNING[0],
        win()
    );
    let folder = Folder::new();
    folder.write("bot.sh", bot);
    (0..12).for_each(|n| folder.write(&format!("cases/{n}"), crate::common::CASE));
    let line = "judge tetrasticks cases -j 4 --bot 'sh bot.sh' --first-turn-ms 120000 --turn-ms 100 \
                --results r.json --replays r --all-replays";
    assert_has(folder.stdout(line, 0), "passed when retried alone");

    let results = folder.json("report r.json", 0);
    assert_eq!(results["summary"]["retried"], 1);
    let retried = results["cases"].as_array().unwrap().iter().find(|case| case["retried"] == true);
    let stderr = replay(&folder, retried.unwrap())["turns"][0]["stderr"].clone();
    let pid = stderr.as_str().unwrap().lines().last().unwrap();
    assert_eq!(folder.read(&format!("company.{pid}")).trim(), format!("running.{pid}"));
}

#[test]
#[ignore = "slow: waits out a generous limit"]
fn the_time_that_the_referee_is_suspended_is_not_held_against_the_bot() {
    let bot = format!(
        "echo {}; while read line && [ \"$line\" != 13 ]; do :; done
         kill -STOP $PPID; while grep -L stopped /proc/$PPID/task/*/status | grep -q .; do :; done
         echo {}; echo {}; sleep 4; kill -CONT $PPID",
        WINNING[0], WINNING[1], WINNING[2]
    );
    judge(&bot, "--first-turn-ms 120000 --turn-ms 3500 --no-retry", "accepted");
}

#[test]
fn no_retry_counts_a_timeout_at_once() {
    for (option, starts) in [("", 2), ("--no-retry", 1)] {
        let folder = Folder::new();
        let bot = format!("echo >> starts; echo {}; sleep 600", WINNING[0]);
        let case = judge_in(
            &folder,
            &bot,
            &format!("--first-turn-ms 120000 --turn-ms 50 {option}"),
            "timeout",
        );
        assert_eq!(folder.read("starts").len(), starts);
        assert_eq!(case["retried"], starts == 2);
    }
}

#[test]
fn a_path_with_spaces_works_and_no_shell_sees_the_command() {
    let folder = Folder::new();
    folder.write("my bots/a b.sh", format!("[ \"$1\" = '$HOME;' ] && {}", win()));
    folder.stdout(
        &format!("judge tetrasticks case.txt --bot \"sh 'my bots/a b.sh' \\$HOME;\" {PATIENT}"),
        0,
    );
}

#[test]
fn a_bot_that_cannot_start_is_an_error_that_spares_old_results() {
    let folder = Folder::new();
    folder.write("r.json", "old");
    assert_has(
        folder.refusal("fuzz tetris --bot ./absent --results r.json"),
        "./absent was not found",
    );
    assert_has(folder.refusal("judge tetris --bot ./case.txt"), "not executable");
    assert_has(folder.refusal("judge tetris --bot ''"), "empty");
    assert_has(folder.refusal("judge tetris --bot ."), "is a folder");
    assert_has(folder.refusal("judge tetris --bot ~/bot"), "no shell");
    let script = r"printf '#!/bin/sh\r\n' > crlf.sh; chmod +x crlf.sh";
    Command::new("sh").args(["-c", script]).current_dir(folder.path("")).status().unwrap();
    assert_has(folder.refusal("judge tetris --bot ./crlf.sh"), "ends in CR");
    assert_has(&folder.json("judge tetris --bot ./absent", 2)["error"], "was not found");
    assert_eq!(folder.read("r.json"), "old");
}

#[test]
fn control_characters_from_a_bot_never_reach_the_terminal() {
    let folder = Folder::new();
    folder.write("bot.sh", r"printf '\033]0;t\007\302\233\n' >&2; printf '\033[2J\302\233\010\n'");
    for options in ["", "--json"] {
        let line = format!("judge tetrasticks case.txt --bot 'sh bot.sh' {PATIENT} {options}");
        let output = folder.stickler(&line).env("CLICOLOR_FORCE", "1").output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert_has(&text, "u{1b}[2J");
        assert!(
            !text.contains("\x1b]")
                && !text.contains("\x1b[2J")
                && !text.contains(['\x07', '\x08', '\u{9b}'])
        );
    }
}

#[test]
#[ignore = "needs java and node; .ci/run runs it where they are installed"]
fn java_and_node_run_under_the_default_memory_limit() {
    let folder = Folder::new();
    let moves = WINNING.join("\\n");
    let main =
        format!("public static void main(String[] a) {{ System.out.println(\"{moves}\"); }}");
    folder.write("Bot.java", format!("class Bot {{ {main} }}"));
    judge_in(&folder, "exec java Bot.java", PATIENT, "accepted");
    judge_in(&folder, &format!("exec node -e 'console.log(\"{moves}\")'"), PATIENT, "accepted");
}
