//! What the back ends that use intrinsics have in common.

/// Defines methods whose bodies are intrinsics. The back end's module must say why its instructions are available.
macro_rules! intrinsics {
    ($(fn $name:ident$(<const $constant:ident: i32>)?($($parameters:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name$(<const $constant: i32>)?($($parameters)*) -> $output {
            // SAFETY: the instructions are available, and every `transmute` is between plain integers of one size.
            unsafe { $body }
        }
    )*};
}

pub(super) use intrinsics;
