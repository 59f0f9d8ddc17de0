//! Every public name of the four libraries in release 0.1.0, used as a program written against it
//! would. The compiler is the test: a change that would break such a program stops these files from
//! building. So mend the library, and edit a list only to add the names of a new release.
//!
//! The lists come from that release's rustdoc JSON.

#![allow(dead_code, clippy::all)]

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// Each type has these traits. The compiler refuses a `where` that does not hold.
macro_rules! implements {
    ($($bounds:tt)*) => { const _: () = { fn pinned() where $($bounds)* {} }; };
}

macro_rules! constants {
    ($($constant:path: $type:ty;)*) => { $(const _: $type = $constant;)* };
}

/// Each struct has these public fields, and perhaps more.
macro_rules! fields {
    ($($owner:ty { $($field:tt: $type:ty),* })*) => {
        $($(const _: for<'a> fn(&'a $owner) -> &'a $type = |it| &it.$field;)*)*
    };
}

/// Each struct has exactly these fields, so that it can be written as a literal.
macro_rules! literal {
    ($($owner:ty { $($field:tt: $type:ty),* })*) => {$(
        const _: fn() -> $owner = || {
            type It = $owner;
            It { $($field: any::<$type>()),* }
        };
    )*};
}

/// Each enum has these variants, and perhaps more.
macro_rules! variants {
    ($($owner:ty {
        $($name:ident $(($($item:ty),*))? $({ $($field:ident: $type:ty),* })?),*
    })*) => {$($(
        const _: fn() -> $owner = || {
            type It = $owner;
            It::$name $(($(any::<$item>()),*))? $({ $($field: any::<$type>()),* })?
        };
    )*)*};
}

/// Each enum has exactly these variants, so that a `match` needs no other arm.
macro_rules! all_variants {
    ($($owner:ty {
        $($name:ident $(($($item:ty),*))? $({ $($field:ident: $type:ty),* })?),*
    })*) => {$(
        variants! { $owner { $($name $(($($item),*))? $({ $($field: $type),* })?),* } }
        const _: fn($owner) = |it| {
            type It = $owner;
            match it { $(It::$name { .. } => {})* }
        };
    )*};
}

/// Each function can be called so. Its generic parameters stand in square brackets.
macro_rules! functions {
    ($(fn $($path:ident)::+ $(<$($given:ty),*>)? $([$($generics:tt)*])?
        ($($name:ident: $type:ty),*) $(-> $result:ty)?;
    )*) => {$(
        const _: () = {
            fn pinned<$($($generics)*)?>($($name: $type),*) $(-> $result)? {
                $($path)::+ $(::<$($given),*>)? ($($name),*)
            }
        };
    )*};
}

/// Like `functions`, for those of a type. `it` stands for `self`.
macro_rules! methods {
    ($owner:ty; $($(const $(@$constant:tt)?)? fn $method:ident $(<$($given:ty),*>)?
        $([$($generics:tt)*])? ($($name:ident: $type:ty),*) $(-> $result:ty)?;
    )*) => {$(
        const _: () = {
            $(const $($constant)?)? fn pinned<$($($generics)*)?>($($name: $type),*) $(-> $result)? {
                <$owner>::$method $(::<$($given),*>)? ($($name),*)
            }
        };
    )*};
}

mod bot;
mod bundler;
mod games_tenten;
mod games_tetrasticks;
mod games_tetris;
mod referee_games;
mod referee_records;
mod referee_runs;
mod referee_traits;

trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

trait Data: Auto + Debug + Clone {}
impl<T: Auto + Debug + Clone> Data for T {}

trait Value: Data + Eq {}
impl<T: Data + Eq> Value for T {}

/// Holds between an alias and the type that it names.
trait Is<T> {}
impl<T> Is<T> for T {}

fn any<T>() -> T {
    unreachable!("nothing here is run")
}
