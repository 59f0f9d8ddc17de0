//! The names of `stickler_bundler` are promised to nobody.
