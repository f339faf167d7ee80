//! The values that a query binds.

use jiff::Timestamp;

/// A bound value. Even a NULL has a type, which PostgreSQL insists on.
pub enum Param {
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

/// `#[derive(Column)]` implements this too.
pub trait ToParam {
    const NULL: Param;

    fn to_param(&self) -> Param;
}

impl<T: ToParam + ?Sized> ToParam for &T {
    const NULL: Param = T::NULL;

    fn to_param(&self) -> Param {
        T::to_param(self)
    }
}

impl<T: ToParam> ToParam for Option<T> {
    const NULL: Param = T::NULL;

    fn to_param(&self) -> Param {
        self.as_ref().map_or(T::NULL, T::to_param)
    }
}

macro_rules! param {
    ($variant:ident: $from:ty, |$value:ident| $convert:expr) => {
        impl ToParam for $from {
            const NULL: Param = Param::$variant(None);

            fn to_param(&self) -> Param {
                let $value = self;
                Param::$variant(Some($convert))
            }
        }
    };
}

param!(Integer: i64, |number| *number);
param!(Integer: u32, |number| i64::from(*number));
param!(Integer: bool, |truth| i64::from(*truth));
param!(Integer: Timestamp, |time| time.as_millisecond());
param!(Real: f64, |number| *number);
param!(Text: str, |text| portable(text));
param!(Text: String, |text| portable(text));
param!(Bytes: [u8], |bytes| bytes.to_vec());
param!(Bytes: Vec<u8>, |bytes| bytes.clone());

/// PostgreSQL cannot store NUL in text.
fn portable(text: &str) -> String {
    if text.contains('\0') { text.replace('\0', "\u{FFFD}") } else { text.to_owned() }
}
