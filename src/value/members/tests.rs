//! Tests that a collection's index and digests stay true as its members change.

use std::sync::Arc;

use super::*;
use crate::random::{Random, Seed};
use crate::value::{Field, List};

fn row(random: &mut Random) -> Value {
    // One key in ten is too heavy for an index.
    let key = random.index(60);
    let key = Value::text(key.to_string().repeat(if key.is_multiple_of(10) { 3000 } else { 1 }));
    Value::record(vec![key, Value::Int(random.between(0, 2))])
}

#[test]
fn caches_follow_every_change() {
    let fields = [("id", Type::Text), ("n", Type::INT)].map(|(name, ty)| Field { name: name.into(), ty });
    let item = Type::record("Row", fields.into());
    let types = [(ListKind::List, false), (ListKind::Set, false), (ListKind::List, true)]
        .map(|(kind, unordered)| Type::List(Arc::new(List { item: item.clone(), kind, unordered })));
    let random = &mut Seed::new(0, "members").stream(0);
    let mut plain: Vec<Value> = (0..2 * LONG).map(|_| row(random)).collect();
    let mut members = Members::from(plain.clone());
    for _ in 0..3000 {
        let ends_and_between = [0, plain.len() - 1, random.index(plain.len())];
        let at = ends_and_between[random.index(3)];
        let new = row(random);
        if random.one_in(4) {
            plain[at] = new.clone();
            members.update(at, |member| *member = new);
        } else if random.index(4 * LONG) < plain.len() {
            assert_eq!(members.remove(at), plain.remove(at));
        } else {
            let at = at + random.index(2);
            plain.insert(at, new.clone());
            members.insert(at, new);
        }
        assert_eq!(members[..], plain[..]);
        for kind in [ListKind::List, ListKind::Table(0), ListKind::Table(1)].repeat(3) {
            let wanted = row(random);
            let key = kind.key(&wanted);
            assert_eq!(members.position(kind, key), kind.position(&plain, key));
        }
        for ty in &types {
            assert_eq!(members.digest(ty), Digest::new(ty, &plain).sum);
        }
    }
}

#[test]
fn a_digest_minds_order_only_where_the_type_does() {
    let numbers = |order: [i64; 3]| Value::list(order.map(Value::Int).into());
    for kind in [ListKind::List, ListKind::Set] {
        for unordered in [false, true] {
            let ty = Type::List(Arc::new(List { item: Type::INT, kind, unordered }));
            let of = |order| digest(&ty, &numbers(order));
            assert_eq!(of([0, 1, 2]) == of([1, 2, 0]), unordered);
            assert_ne!(of([0, 1, 2]), of([0, 1, 3]));
        }
    }
}
