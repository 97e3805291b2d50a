mod limits;
mod diagnostic;
mod value;
mod syntax;
