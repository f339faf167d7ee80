use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{
    Data, DataStruct, DeriveInput, Error, Field, Fields, LitStr, Result, Type, ext::IdentExt,
    spanned::Spanned,
};

enum Storage {
    Plain,
    Json,
    Parsed,
    From(Box<Type>),
    Flattened,
    Skipped,
}

struct Options {
    column: String,
    storage: Storage,
    when: Option<LitStr>,
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(DataStruct { fields: Fields::Named(fields), .. }) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "expected a struct with named fields"));
    };
    let names = fields.named.iter().map(|field| &field.ident);
    let values = fields.named.iter().map(decode).collect::<Result<Vec<_>>>()?;
    let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        impl #generics ::lasthop_db::FromRow for #name #arguments #bounds {
            fn from_row(row: &::lasthop_db::Row) -> ::lasthop_db::Result<Self> {
                Ok(Self { #(#names: #values),* })
            }
        }
    })
}

fn decode(field: &Field) -> Result<TokenStream> {
    let (Options { column, storage, when }, row) = (options(field)?, quote!(row));
    // With the field's span, so that a type which is no column is reported there.
    let cell = quote_spanned!(field.span()=> ::lasthop_db::Column::from_cell(#row.named(#column)?));
    let flattened = quote_spanned!(field.span()=> ::lasthop_db::FromRow::from_row(#row)?);
    Ok(match (storage, is_option(&field.ty)) {
        (Storage::Plain, _) => quote!(#cell?),
        (Storage::Skipped, _) => quote!(Default::default()),
        (Storage::Flattened, _) => match when {
            Some(when) => quote!(if row.named(#when)?.is_null() { None } else { Some(#flattened) }),
            None => flattened,
        },
        (Storage::Json, false) => quote!(#cell.map(|::lasthop_db::Json(it)| it)?),
        (Storage::Json, true) => {
            quote!(#cell.map(|it: Option<_>| it.and_then(|::lasthop_db::Json(it)| it))?)
        }
        (Storage::Parsed, false) => quote!(#cell.map(|::lasthop_db::Parsed(it)| it)?),
        (Storage::Parsed, true) => {
            quote!(#cell.map(|it: Option<_>| it.map(|::lasthop_db::Parsed(it)| it))?)
        }
        (Storage::From(stored), false) => quote!(#cell.map(|it: #stored| it.into())?),
        (Storage::From(stored), true) => {
            quote!(#cell.map(|it: Option<#stored>| it.map(Into::into))?)
        }
    })
}

fn options(field: &Field) -> Result<Options> {
    let column = field.ident.as_ref().map(|name| name.unraw().to_string()).unwrap_or_default();
    let mut options = Options { column, storage: Storage::Plain, when: None };
    for attribute in field.attrs.iter().filter(|it| it.path().is_ident("row")) {
        attribute.parse_nested_meta(|option| {
            match option.path.require_ident()?.to_string().as_str() {
                "rename" => options.column = option.value()?.parse::<LitStr>()?.value(),
                "when" => options.when = Some(option.value()?.parse()?),
                "from" => options.storage = Storage::From(option.value()?.parse()?),
                "json" => options.storage = Storage::Json,
                "parse" => options.storage = Storage::Parsed,
                "flatten" => options.storage = Storage::Flattened,
                "skip" => options.storage = Storage::Skipped,
                _ => return Err(option.error("see the options of #[derive(FromRow)]")),
            }
            Ok(())
        })?;
    }
    Ok(options)
}

fn is_option(field: &Type) -> bool {
    matches!(field, Type::Path(it) if it.path.segments.last().is_some_and(|it| it.ident == "Option"))
}
