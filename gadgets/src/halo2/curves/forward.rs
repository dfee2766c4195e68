//! The trait implementations that are the same for every wrapper.

/// Implements an operator for a right side taken by value and by reference, and with a second
/// trait and method its assigning form too.
macro_rules! operator {
    (
        <$T:ident: $Bound:ident> $Op:ident::$op:ident $(, $Assign:ident::$assign:ident)?;
        |$left:ident: $Left:ty, $right:ident: $Right:ty| -> $Output:ty $body:block
    ) => {
        impl<$T: $Bound> std::ops::$Op<&$Right> for $Left {
            type Output = $Output;

            #[inline(always)]
            fn $op(self, $right: &$Right) -> $Output {
                let $left = self;
                $body
            }
        }

        impl<$T: $Bound> std::ops::$Op<$Right> for $Left {
            type Output = $Output;

            #[inline(always)]
            fn $op(self, right: $Right) -> $Output {
                std::ops::$Op::$op(self, &right)
            }
        }

        $(
            impl<$T: $Bound> std::ops::$Assign<&$Right> for $Left {
                #[inline(always)]
                fn $assign(&mut self, right: &$Right) {
                    *self = std::ops::$Op::$op(*self, right);
                }
            }

            impl<$T: $Bound> std::ops::$Assign<$Right> for $Left {
                #[inline(always)]
                fn $assign(&mut self, right: $Right) {
                    *self = std::ops::$Op::$op(*self, &right);
                }
            }
        )?
    };
}

/// Forwards the traits that elements and both forms of a point have in common.
macro_rules! forward_common_traits {
    ($Wrapper:ident<$T:ident: $Bound:ident>) => {
        // Halo2 hashes a verifying key's `Debug` text, so the wrapper must not show in it.
        impl<$T: $Bound> std::fmt::Debug for $Wrapper<$T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }

        impl<$T: $Bound> subtle::ConstantTimeEq for $Wrapper<$T> {
            #[inline(always)]
            fn ct_eq(&self, other: &Self) -> subtle::Choice {
                subtle::ConstantTimeEq::ct_eq(&self.0, &other.0)
            }
        }

        impl<$T: $Bound> subtle::ConditionallySelectable for $Wrapper<$T> {
            #[inline(always)]
            fn conditional_select(a: &Self, b: &Self, choice: subtle::Choice) -> Self {
                Self(subtle::ConditionallySelectable::conditional_select(&a.0, &b.0, choice))
            }
        }

        impl<$T: $Bound> std::ops::Neg for $Wrapper<$T> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }
    };
}

pub(super) use {forward_common_traits, operator};
