/// The columns that the operator has named. Each is a header, in any letter case.
#[derive(Default)]
pub struct ColumnFlags {
    pub name: Option<String>,
    /// The register's own ids.
    pub id: Option<String>,
    /// In m², unless the header names another unit.
    pub area: Option<String>,
    /// `lon` and `lat` count only together. They are the same if one column holds both.
    pub lon: Option<String>,
    pub lat: Option<String>,
}
