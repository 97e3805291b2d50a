//! A borrowed operand, and the bytes by which one operand is told from another in a hash.

use crate::check::Operand;
use crate::value::Value;
use crate::value::quantity::Written;

/// An operand, borrowed from its step.
#[derive(Clone, Copy)]
pub struct OperandRef<'s> {
    pub value: &'s Value,
    pub written: Option<&'s Written>,
}

impl<'s> From<&'s Operand> for OperandRef<'s> {
    fn from(operand: &'s Operand) -> Self {
        OperandRef { value: &operand.value, written: operand.written.as_ref() }
    }
}

/// These bytes also seed the choice of phrasings, so they cannot change within an edition.
#[inline]
pub fn write_operand(bytes: &mut Vec<u8>, operand: OperandRef) {
    write_value(bytes, operand.value);
    for part in operand.written.iter().flat_map(|written| written.0.iter()) {
        bytes.push(b'u');
        bytes.extend_from_slice(&part.unit.factor.to_le_bytes());
        write_text(bytes, &part.numeral);
    }
}

/// The byte 0xff ends the text, since UTF-8 never holds it.
#[inline]
pub fn write_text(bytes: &mut Vec<u8>, text: &str) {
    bytes.push(b's');
    bytes.extend_from_slice(text.as_bytes());
    bytes.push(0xff);
}

#[inline(always)]
fn write_value(bytes: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Int(number) => {
            bytes.push(b'i');
            bytes.extend_from_slice(&number.to_le_bytes());
        }
        Value::Text(text) => write_text(bytes, text),
        _ => write_other(bytes, value),
    }
}

fn write_other(bytes: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Null => bytes.push(b'n'),
        Value::Bool(truth) => bytes.push(u8::from(*truth)),
        Value::Int(_) | Value::Text(_) => write_value(bytes, value),
        Value::Map(entries) => {
            bytes.push(b'{');
            for (name, value) in &entries.0 {
                write_text(bytes, name);
                write_value(bytes, value);
            }
            bytes.push(b'}');
        }
        Value::List(_) | Value::Record(_) | Value::Action(..) => {
            bytes.push(b'[');
            if let Value::Action(member, _) = value {
                write_value(bytes, &Value::Int(*member as i64));
            }
            value.items().iter().for_each(|item| write_value(bytes, item));
            bytes.push(b']');
        }
    }
}
