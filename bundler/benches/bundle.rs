//! How long bundling takes, without the compile check: the Tetrasticks bot's project against the
//! bare `cargo metadata` call, and ten times the source against once.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use stickler_bundler::{Bundle, Layout, Options, Project, Selection, Site};

const ROUNDS: usize = 15;

fn main() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let manifest = checkout.join("bot/Cargo.toml");
    let binary = Some("tetrasticks".to_owned());
    let selection = Selection { manifest: manifest.clone(), binary, ..Selection::default() };
    let [whole, members, bundling] =
        fastest([&|| metadata(&manifest, &[]), &|| metadata(&manifest, &["--no-deps"]), &|| {
            assert!(bundle(&open(&selection)).source().contains("fn main()"))
        }]);
    let ratio = bundling.div_duration_f64(whole);
    println!("cargo metadata               {whole:>8.1?}");
    println!("cargo metadata --no-deps     {members:>8.1?}");
    println!("bundling the bot's project   {bundling:>8.1?}   {ratio:.2} of cargo metadata");
    assert!(ratio <= 2.0);

    let upload = bundle(&open(&selection));
    let folders = [1, 10].map(|copies| copies_of(&upload, copies));
    let [small, large] = folders.each_ref().map(|folder| {
        let manifest = folder.path().join("Cargo.toml");
        open(&Selection { manifest, ..Selection::default() })
    });
    let sizes = [&small, &large].map(|project| bundle(project).source().matches("fn ").count());
    assert!(sizes[1] > 9 * sizes[0], "the copies were left out");
    // Jobs of about equal length are interrupted about equally often.
    let ten_runs = || (0..10).for_each(|_| drop(bundle(&small)));
    let [ten_runs, tenfold] = fastest([&ten_runs, &|| drop(bundle(&large))]);
    let once = ten_runs / 10;
    let ratio = tenfold.div_duration_f64(once);
    println!("the upload as a library      {once:>8.1?}   without cargo");
    println!("ten such libraries           {tenfold:>8.1?}   {ratio:.1} times as long");
    assert!(ratio <= 15.0);
}

/// For a site of the project's own edition, since a change of edition runs the compiler.
fn open(selection: &Selection) -> Project {
    let mut options = Options::default();
    options.site = Site::find("kattis", Path::new("")).unwrap();
    Project::open_with(selection, &options).unwrap()
}

fn bundle(project: &Project) -> Bundle {
    project.bundle(Layout::Readable).unwrap()
}

fn metadata(manifest: &Path, options: &[&str]) {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest).args(options);
    assert!(cargo.stdout(Stdio::null()).status().unwrap().success());
}

/// The best time of each job. They take turns, so that a busy machine slows them alike.
fn fastest<const N: usize>(jobs: [&dyn Fn(); N]) -> [Duration; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..ROUNDS {
        for (job, best) in jobs.iter().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = start.elapsed().min(*best);
        }
    }
    best
}

/// A project whose binary calls `copies` libraries, each of which is the whole of `upload`.
fn copies_of(upload: &Bundle, copies: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let package = |name: &str, path: &str, root: &str, code: &str, rest: &str| {
        let folder = folder.path().join(path);
        fs::create_dir_all(folder.join("src")).unwrap();
        fs::write(folder.join("src").join(root), code).unwrap();
        let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n{rest}");
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    };
    let (mut calls, mut dependencies) = (String::new(), "[workspace]\n[dependencies]\n".to_owned());
    for name in (0..copies).map(|n| format!("copy{n}")) {
        package(
            &name,
            &name,
            "lib.rs",
            &upload.source().replace("\nfn main()", "\npub fn main()"),
            "",
        );
        calls += &format!("{name}::main();");
        dependencies += &format!("{name} = {{ path = '{name}' }}\n");
    }
    package("app", ".", "main.rs", &format!("fn main() {{ {calls} }}"), &dependencies);
    folder
}
