//! What a parcel can be recognised by, and a list that keeps millions of those small.

use geo::Point;

use crate::{
    hash::Hash,
    table::rows::{RowOffset, Rows},
};

const NO_POSITION: [i32; 2] = [i32::MIN; 2];
/// No id or name holds a control character.
const SEPARATOR: char = '\n';

#[derive(Clone, Copy)]
pub struct Identity<'a> {
    /// The town's own id, which may be missing or repeated.
    pub register_id: Option<&'a str>,
    pub name: Option<&'a str>,
    pub area_m2: i64,
    /// To six decimals.
    pub centre: Option<Point>,
    /// The hash of the outline, or else the point, or else the name and area.
    pub ground: Hash,
    /// The hash of all that the file says about the parcel.
    pub content: Hash,
}

#[derive(Default)]
pub struct Identities {
    texts: String,
    packed: Vec<Packed>,
}

struct Packed {
    texts_end: u32,
    row: RowOffset,
    area_m2: i64,
    microdegrees: [i32; 2],
    ground: Hash,
    content: Hash,
}

impl Identities {
    /// Growing a buffer can leave its old copy in memory, while room that is not used takes none.
    pub fn with_room_for(rows: &Rows) -> Self {
        Self { texts: String::with_capacity(rows.size()), packed: Vec::with_capacity(rows.count()) }
    }

    pub fn push(&mut self, identity: Identity, row: RowOffset) {
        let Identity { register_id, name, area_m2, centre, ground, content } = identity;
        self.texts += register_id.unwrap_or_default();
        self.texts.push(SEPARATOR);
        self.texts += name.unwrap_or_default();
        let texts_end = u32::try_from(self.texts.len()).expect("no register has 4 GiB of names");
        let microdegrees =
            centre.map_or(NO_POSITION, |at| [at.x(), at.y()].map(|it| (it * 1e6).round() as i32));
        self.packed.push(Packed { texts_end, row, area_m2, microdegrees, ground, content });
    }

    pub fn count(&self) -> u32 {
        self.packed.len() as u32
    }

    pub fn get(&self, at: u32) -> Identity<'_> {
        let Packed { texts_end, area_m2, microdegrees, ground, content, .. } =
            self.packed[at as usize];
        let start = if at == 0 { 0 } else { self.packed[at as usize - 1].texts_end };
        let texts = &self.texts[start as usize..texts_end as usize];
        let (register_id, name) = texts.split_once(SEPARATOR).unwrap_or_default();
        let [lon, lat] = microdegrees;
        Identity {
            register_id: (!register_id.is_empty()).then_some(register_id),
            name: (!name.is_empty()).then_some(name),
            area_m2,
            centre: (microdegrees != NO_POSITION)
                .then(|| Point::new(f64::from(lon) / 1e6, f64::from(lat) / 1e6)),
            ground,
            content,
        }
    }

    pub fn content(&self, at: u32) -> Hash {
        self.packed[at as usize].content
    }

    pub fn row(&self, at: u32) -> RowOffset {
        self.packed[at as usize].row
    }
}
