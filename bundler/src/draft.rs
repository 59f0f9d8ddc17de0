//! A bundle while the compiler's stages still change it.

use crate::compiler::Compiler;
use crate::edition::Edition;
use crate::program::Sources;
use crate::text::Text;

/// The text of one file, the files that it came from, and how it is compiled.
#[derive(Debug)]
pub struct Draft {
    pub text: Text,
    pub sources: Sources,
    pub compiler: Compiler,
    pub edition: Edition,
}
