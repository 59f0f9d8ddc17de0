//! Source files and cargo packages as bots: built once, and again when something changes.

use std::fs;

use crate::common::{Folder, PATIENT, WINNING, assert_has};

/// The winning replies, as the inside of a string literal in any of the languages.
fn replies() -> String {
    WINNING.join("\\n")
}

/// Judges `bot`, expects `status`, and gives what was said on stderr.
fn judge(folder: &Folder, bot: &str, status: i32) -> String {
    let mut command = folder.stickler(&format!("judge tetrasticks case.txt --bot {bot} {PATIENT}"));
    String::from_utf8(command.assert().code(status).get_output().stderr.clone()).unwrap()
}

fn names(folder: &Folder, below: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(below)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_source_is_built_once_and_again_when_its_header_changes() {
    let folder = Folder::new();
    folder.write(
        "bot/a.c",
        "#include <stdio.h>\n#include \"../lib/a.h\"\nint main() { puts(SAID); }",
    );
    folder.write("lib/a.h", format!("#define SAID \"{}\"", replies()));
    assert_has(judge(&folder, "bot/a.c", 0), "building bot/a.c");
    assert!(!judge(&folder, "bot/a.c", 0).contains("building"));
    folder.write("lib/a.h", "#define SAID \"nonsense\"");
    assert_has(judge(&folder, "bot/a.c", 1), "building bot/a.c");
    assert_eq!(names(&folder, "bot"), ["a.c"]);
}

#[test]
fn a_new_header_that_hides_an_included_one_is_noticed() {
    let folder = Folder::new();
    let source = "#include <stdio.h>\n#include \"sys/types.h\"\nint main() { puts(\"REPLIES\"); }";
    folder.write("bot/a.c", source.replace("REPLIES", &replies()));
    judge(&folder, "bot/a.c", 0);
    folder.write("bot/notes.txt", "");
    assert!(!judge(&folder, "bot/a.c", 0).contains("building"));
    folder.write("bot/sys/other.h", "");
    judge(&folder, "bot/a.c", 0);
    folder.write("bot/sys/types.h", "#define puts(text) 0");
    assert_has(judge(&folder, "bot/a.c", 1), "building bot/a.c");
}

#[test]
fn files_beside_a_source_are_included_but_hide_no_standard_header() {
    let folder = Folder::new();
    folder.write("a.cpp", "#include <cstdio>\n#include <lib/a.h>\nint main() { puts(SAID); }");
    folder.write("lib/a.h", format!("#define SAID \"{}\"", replies()));
    folder.write("cstdio", "\x7fELF");
    judge(&folder, "a.cpp", 0);
}

#[test]
fn runs_that_start_together_share_one_build() {
    let folder = Folder::new();
    folder.write("a.rs", format!("fn main() {{ println!(\"{}\"); }}", replies()));
    let said = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| judge(&folder, "a.rs", 0))).map(|run| run.join().unwrap())
    });
    assert_eq!(said.iter().filter(|said| said.contains("building")).count(), 1);
}

#[test]
fn python_leaves_nothing_beside_its_source() {
    let folder = Folder::new();
    folder.write("bot/a.py", "from replies import SAID\nprint(SAID)");
    folder.write("bot/replies.py", format!("SAID = '{}'", replies()));
    judge(&folder, "bot/a.py", 0);
    assert_eq!(names(&folder, "bot"), ["a.py", "replies.py"]);
}

#[test]
#[ignore = "needs a JDK and Node"]
fn java_and_javascript_run_whatever_their_files_are_called() {
    let folder = Folder::new();
    let said = replies();
    let main = format!("public static void main(String[] a) {{ System.out.println(\"{said}\"); }}");
    folder
        .write("a-1.java", format!("package p;\nclass Other {{}}\npublic class Main {{ {main} }}"));
    folder.write("b.java", format!("class Solution {{ {main} }}"));
    folder.write("a.js", format!("console.log('{said}')"));
    for bot in ["a-1.java", "b.java", "a.js"] {
        judge(&folder, bot, 0);
    }
}

#[test]
fn a_cargo_package_gains_no_file_and_is_rebuilt_when_a_dependency_changes() {
    let folder = Folder::new();
    let manifest =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    folder.write("bot/Cargo.toml", manifest("bot") + "[dependencies]\nsaid = { path = '../said' }");
    folder.write("bot/src/main.rs", "fn main() { println!(\"{}\", said::SAID); }");
    folder.write("said/Cargo.toml", manifest("said"));
    folder.write("said/src/lib.rs", format!("pub const SAID: &str = \"{}\";", replies()));
    assert_has(judge(&folder, "./bot", 0), "building ./bot");
    assert!(!judge(&folder, "bot", 0).contains("building"));
    folder.write("said/src/lib.rs", "pub const SAID: &str = \"nonsense\";");
    judge(&folder, "bot", 1);
    assert_eq!(names(&folder, "bot"), ["Cargo.toml", "src"]);
}

#[test]
#[ignore = "slow: builds a cargo package four times"]
fn a_cargo_package_is_rebuilt_when_it_gains_a_file_that_cargo_finds_by_itself() {
    let folder = Folder::new();
    folder.write("bot/Cargo.toml", "[package]\nname = 'bot'\nversion = '0.1.0'\nedition = '2021'");
    folder.write("bot/src/lib.rs", "");
    assert_has(judge(&folder, "./bot", 2), "it has no binary");
    folder.write("bot/src/bin/a.rs", format!("fn main() {{ println!(\"{}\"); }}", replies()));
    judge(&folder, "./bot", 0);
    folder.write("bot/src/main.rs", "fn main() {}");
    judge(&folder, "./bot", 1);
    folder.write("bot/build.rs", "fn main() { panic!(\"by the script\") }");
    assert_has(judge(&folder, "./bot", 2), "by the script");
}

#[test]
fn a_compile_error_is_refused_in_the_compilers_words() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { return missing; }");
    folder.write("a.py", "print(");
    for (bot, words) in [("a.c", "missing"), ("a.py", "SyntaxError")] {
        let said = judge(&folder, bot, 2);
        assert_has(&said, &format!("cannot build {bot}"));
        assert_has(&said, words);
    }
}

#[test]
fn a_missing_compiler_is_named() {
    let folder = Folder::new();
    folder.write("a.cpp", "int main() {}");
    let mut command = folder.stickler("judge tetris --bot a.cpp");
    let refusal = command.env("PATH", "").assert().code(2).get_output().stderr.clone();
    assert_has(String::from_utf8(refusal).unwrap(), "cannot build a.cpp: it needs g++");
}
