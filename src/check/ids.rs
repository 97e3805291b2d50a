//! The positions of a contract's routines, paths and state fields, as types that cannot be mixed up.
//!
//! Each indexes its own list, as in `contract.routines[id]`. Any other table takes `id.index()`.

use std::fmt;
use std::ops::{Index, IndexMut, Range};

use super::{Path, Routine, StateField};
use crate::value::Value;

/// Declares a position, and the lists that it can index.
macro_rules! position {
    ($(#[$doc:meta])* $name:ident indexes $($list:ty => $item:ty),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(usize);

        impl $name {
            #[inline]
            pub fn new(index: usize) -> Self {
                $name(index)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        $(
            impl Index<$name> for $list {
                type Output = $item;

                #[inline]
                fn index(&self, id: $name) -> &$item {
                    &self[id.0]
                }
            }

            impl IndexMut<$name> for $list {
                #[inline]
                fn index_mut(&mut self, id: $name) -> &mut $item {
                    &mut self[id.0]
                }
            }
        )+
    };
}

position! {
    /// A function, operation or action of a contract, or an override of one.
    RoutineId indexes Vec<Routine> => Routine
}

position! {
    /// A part of the state that a built-in step may name.
    PathId indexes Vec<Path> => Path
}

position! {
    /// A field of the state. It finds the field's declaration, or its value in a whole state.
    FieldId indexes Vec<StateField> => StateField, Vec<Value> => Value, [Value] => Value
}

impl RoutineId {
    /// The routine this many places later. The actions of one type are neighbours, so this finds them from the first.
    #[inline]
    pub fn after(self, places: usize) -> RoutineId {
        RoutineId(self.0 + places)
    }

    /// Each routine of the range, in order.
    pub fn each(range: Range<RoutineId>) -> impl Iterator<Item = RoutineId> {
        (range.start.0..range.end.0).map(RoutineId)
    }
}
