//! The fonts for the characters that DejaVu lacks: the operator's first, and then the system's.

use std::{
    collections::BTreeSet,
    fs,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, Result, ensure};
use fontdb::{Database, FaceInfo, Style, Weight};
use rustybuzz::ttf_parser::{Face, Permissions};

use crate::typeface::{BOLD, REGULAR, Typeface};

/// Its clones share what they have found.
#[derive(Clone, Default)]
pub struct Fonts {
    own: Arc<Database>,
    /// Listed only once a permit needs it.
    system: Arc<OnceLock<Database>>,
}

impl Fonts {
    pub fn with(files: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let mut own = Database::new();
        for file in files {
            let (before, name) = (own.len(), file.display());
            fs::metadata(&file)
                .and_then(|_| own.load_font_file(&file))
                .with_context(|| format!("cannot read {name}"))?;
            ensure!(own.len() > before, "{name} is not a TrueType or OpenType font");
        }
        Ok(Self { own: Arc::new(own), system: Arc::default() })
    }

    /// Enough further typefaces to print `text`, as far as there are any.
    pub(crate) fn needed_for(&self, text: &str) -> Vec<Typeface> {
        let built_in = [REGULAR.shaper(), BOLD.shaper()];
        let is_lacking = |&c: &char| {
            !c.is_control() && built_in.iter().any(|face| face.glyph_index(c).is_none())
        };
        let mut lacking = BTreeSet::from_iter(text.chars().filter(is_lacking));
        let mut found = take_from(&self.own, self.own.faces().collect(), &mut lacking);
        if !lacking.is_empty() {
            let system = self.system.get_or_init(|| {
                let mut system = Database::new();
                system.load_system_fonts();
                system
            });
            let mut faces = Vec::from_iter(system.faces());
            faces.sort_by_key(|face| unlikeness(face));
            found.extend(take_from(system, faces, &mut lacking));
        }
        found
    }
}

/// Plain and upright ones come first. The name settles a tie, so that the choice never varies.
fn unlikeness(face: &FaceInfo) -> (bool, u16, bool, bool, &str) {
    let (name, weight) = (&face.post_script_name, face.weight.0.abs_diff(Weight::NORMAL.0));
    (face.style != Style::Normal, weight, face.monospaced, !name.contains("Sans"), name)
}

/// Each time the face that has most of what is lacking, so that one name is in one font.
fn take_from(all: &Database, faces: Vec<&FaceInfo>, lacking: &mut BTreeSet<char>) -> Vec<Typeface> {
    let covered = |face: &FaceInfo| {
        let covered = all.with_face_data(face.id, |file, index| printable(file, index, lacking));
        (face.id, covered.unwrap_or_default())
    };
    let mut offers = Vec::from_iter(faces.into_iter().rev().map(covered));
    let mut taken = Vec::new();
    loop {
        let still_lacking = |chars: &BTreeSet<char>| chars.intersection(lacking).count();
        offers.retain(|(_, chars)| still_lacking(chars) > 0);
        let best = (0..offers.len()).max_by_key(|&at| still_lacking(&offers[at].1));
        let Some((id, chars)) = best.map(|at| offers.remove(at)) else { return taken };
        let read = |file: &[u8], index| Typeface::new(file.to_vec().into(), index);
        if let Some(typeface) = all.with_face_data(id, read).flatten() {
            lacking.retain(|c| !chars.contains(c));
            taken.push(typeface);
        }
    }
}

/// Leaves out a font whose licence forbids embedding, and glyphs that are pictures.
fn printable(file: &[u8], index: u32, wanted: &BTreeSet<char>) -> BTreeSet<char> {
    let face = Face::parse(file, index).ok().filter(|face| {
        let tables = face.tables();
        face.permissions() != Some(Permissions::Restricted)
            && (tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some())
            && tables.colr.is_none()
    });
    let has = |c: &char| face.as_ref().is_some_and(|face| face.glyph_index(*c).is_some());
    wanted.iter().copied().filter(has).collect()
}
