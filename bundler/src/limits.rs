//! Bounds on the input, far above real use, which keep time, memory and stack bounded too.

/// Bytes in one source or included file.
pub const FILE_BYTES: u64 = 2 << 20;
/// Bytes read for one bundle, counting a file each time that it is used.
pub const TOTAL_BYTES: usize = 32 << 20;
/// Files read for one bundle, counted in the same way.
pub const FILES: usize = 10_000;
/// Tokens read from files or made by expanding macros, for one bundle.
pub const TOKENS: usize = 1_000_000;
/// Tokens that go into, or come out of, one call of a macro that the bundler has to expand.
pub const EXPANSION_TOKENS: usize = 50_000;
/// Modules, includes and macro expansions inside one another.
pub const MODULE_DEPTH: usize = 64;
/// Brackets inside one another in one file.
pub const BRACKET_DEPTH: usize = 256;
/// Operators and keywords that one piece of syntax can be waiting on, as in `!!!!x` or `a + b + c`.
pub const SYNTAX_DEPTH: usize = 4_000;
/// Stack that holds the depths above, even in an unoptimised build. Only what is used is mapped.
pub const STACK_BYTES: usize = 128 << 20;
