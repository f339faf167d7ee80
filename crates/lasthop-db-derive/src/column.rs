use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DataStruct, DeriveInput, Error, Fields, Result};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let (stored, decode, value) = match &input.data {
        Data::Enum(_) => (
            quote!(String),
            quote!(::lasthop_db::Column::from_cell(cell).map(|::lasthop_db::Parsed(it)| it)),
            quote!(self.to_string()),
        ),
        Data::Struct(DataStruct { fields: Fields::Unnamed(fields), .. })
            if fields.unnamed.len() == 1 =>
        {
            let field = &fields.unnamed[0].ty;
            (
                quote!(#field),
                quote!(::lasthop_db::Column::from_cell(cell).map(Self)),
                quote!(self.0),
            )
        }
        _ => return Err(Error::new_spanned(&input.ident, "expected an enum or a newtype")),
    };
    let name = &input.ident;
    Ok(quote! {
        impl ::lasthop_db::Column for #name {
            fn from_cell(cell: ::lasthop_db::Cell) -> ::lasthop_db::Result<Self> {
                #decode
            }
        }

        impl ::lasthop_db::ToParam for #name {
            const NULL: ::lasthop_db::Param = <#stored as ::lasthop_db::ToParam>::NULL;

            fn to_param(&self) -> ::lasthop_db::Param {
                ::lasthop_db::ToParam::to_param(&#value)
            }
        }
    })
}
