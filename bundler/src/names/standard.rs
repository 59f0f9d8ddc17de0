//! The names of the standard library that a project's own can be confused with.

/// The macros of the standard library, which any other name in a call is not.
const MACROS: &str = "\
    addr_of addr_of_mut asm assert assert_eq assert_ne cfg column compile_error \
    concat dbg debug_assert debug_assert_eq debug_assert_ne env eprint eprintln file format \
    format_args include include_bytes include_str is_x86_feature_detected line matches \
    module_path offset_of option_env panic pin print println stringify thread_local todo try \
    unimplemented unreachable vec write writeln";

pub fn is_standard_macro(name: &str) -> bool {
    MACROS.split(' ').any(|standard| standard == name)
}

/// Whether the standard library's module or crate `parent` has a module `name`.
pub fn has_module(parent: &str, name: &str) -> bool {
    let modules = match parent {
        "std" => {
            "alloc any arch array ascii backtrace borrow boxed cell char clone cmp collections \
             convert default env error f32 f64 ffi fmt fs future hash hint io iter marker mem net \
             num ops option os panic path pin prelude primitive process ptr rc result slice str \
             string sync task thread time vec"
        }
        "core" => {
            "alloc any arch array ascii borrow cell char clone cmp convert default error f32 f64 \
             ffi fmt future hash hint iter marker mem net num ops option panic pin prelude \
             primitive ptr result slice str sync task time"
        }
        "alloc" => "alloc borrow boxed collections ffi fmt rc slice str string sync task vec",
        "collections" => "binary_heap btree_map btree_set hash_map hash_set linked_list vec_deque",
        "f32" | "f64" | "env" => "consts",
        "io" => "prelude",
        "sync" => "atomic mpsc",
        _ => "",
    };
    modules.split(' ').any(|module| module == name)
}
