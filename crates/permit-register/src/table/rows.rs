//! A file's rows, packed into one buffer. A value of its own for each cell would take twenty times
//! the file.

use std::{fmt, iter};

use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;

use crate::geometry::shapes::{Outline, Shape};

#[derive(Default)]
pub struct Rows {
    /// For each row its origin, its shape's number and its count of cells, and then for each cell
    /// its column, its length and its text. Numbers are in LEB128.
    bytes: Vec<u8>,
    shapes: Vec<Shape>,
    count: usize,
}

/// Where a row starts in the buffer.
#[derive(Clone, Copy, Default)]
pub struct RowOffset(u32);

pub struct Row<'a> {
    pub offset: RowOffset,
    pub origin: Origin,
    /// By the header's index. Empty cells are left out, as some files have thousands of columns.
    pub cells: Vec<(usize, Cell<'a>)>,
    pub shape: Option<&'a Shape>,
}

impl<'a> Row<'a> {
    pub fn outline(&self) -> Option<&'a Outline> {
        self.shape?.outline.as_ref()
    }
}

#[derive(Clone, Copy)]
pub enum Origin {
    Line(usize),
    Feature(usize),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Feature(number) => write!(f, "feature {number}"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Text(&'a str),
    /// A GeoJSON property that is not a string.
    Json(&'a str),
}

impl<'a> Cell<'a> {
    pub fn as_text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Json(_) => None,
        }
    }
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Json(json) => serde_json::from_str::<&RawValue>(json)
                .map_err(S::Error::custom)?
                .serialize(serializer),
        }
    }
}

impl Rows {
    pub fn push(&mut self, origin: Origin, cells: &[(usize, Cell)], shape: Option<Shape>) {
        self.put(match origin {
            Origin::Line(number) => number << 1,
            Origin::Feature(number) => (number << 1) | 1,
        });
        self.put(if shape.is_some() { self.shapes.len() + 1 } else { 0 });
        self.shapes.extend(shape);
        self.put(cells.len());
        for &(column, cell) in cells {
            let (Cell::Text(text) | Cell::Json(text)) = cell;
            self.put((column << 1) | usize::from(matches!(cell, Cell::Json(_))));
            self.put(text.len());
            self.bytes.extend_from_slice(text.as_bytes());
        }
        self.count += 1;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    pub fn drop_shapes(&mut self) {
        self.shapes = Vec::new();
    }

    pub fn get(&self, RowOffset(offset): RowOffset) -> Row<'_> {
        self.unpack(&mut (offset as usize))
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'_>> {
        let mut at = 0;
        iter::from_fn(move || (at < self.bytes.len()).then(|| self.unpack(&mut at)))
    }

    fn unpack(&self, at: &mut usize) -> Row<'_> {
        let offset = RowOffset(u32::try_from(*at).expect("a file's size is limited"));
        let (origin, shape, count) = (self.take(at), self.take(at), self.take(at));
        let mut cells = Vec::with_capacity(count);
        while cells.len() < count {
            let (column, length) = (self.take(at), self.take(at));
            let text = str::from_utf8(&self.bytes[*at..*at + length]).expect("it was text");
            *at += length;
            cells.push((
                column >> 1,
                if column & 1 == 0 { Cell::Text(text) } else { Cell::Json(text) },
            ));
        }
        let origin =
            if origin & 1 == 0 { Origin::Line(origin >> 1) } else { Origin::Feature(origin >> 1) };
        Row {
            offset,
            origin,
            cells,
            shape: shape.checked_sub(1).and_then(|it| self.shapes.get(it)),
        }
    }

    fn put(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn take(&self, at: &mut usize) -> usize {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.bytes[*at];
            *at += 1;
            number |= (byte as usize & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }
}
