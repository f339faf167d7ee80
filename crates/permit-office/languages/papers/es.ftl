## The permit

paper = Permiso { $reference }
    .grant = { $town } autoriza el uso de este lugar en este horario, con las condiciones siguientes.
    .holder = Titular
    .purpose = Finalidad
    .setup = Días de montaje
    .from = { $days }, desde el { $time }
    .takedown = Días de desmontaje
    .until = { $days }, hasta el { $time }
    .issued = Fecha de expedición
    .check = Compruebe este permiso
    .how-to-check = Escanee el código o abra esta dirección para ver si el permiso es válido. La página no muestra datos personales.
    .qr-code = Código QR de la dirección en la que se puede comprobar este permiso
    .conditions = Condiciones
    .no-conditions = No se aplican condiciones especiales.
    .stand-in = { $sign } sustituye a un carácter que no se puede imprimir aquí. La oficina de permisos tiene el texto completo.
    .page = Página { $page } de { $pages }

no-paper = No hay ningún permiso que mostrar
    .why = El permiso solo está aquí mientras la solicitud está aprobada y hasta que se borra el expediente.

## The public page that its QR code opens

validity =
    .type = Tipo de permiso
    .setup-from = Montaje desde
    .takedown-until = Desmontaje hasta
    .compare = Compruebe que la referencia, el lugar y el horario coinciden con el documento.
    .checked = Comprobado el { $time }, hora local.
    .today = Hoy es uno de sus días.
    .not-today = Hoy no es uno de sus días.
    .all-dates = Todas sus fechas
validity-not-yet = Este permiso aún no es válido
    .why = Está concedido, pero su periodo no ha comenzado.
validity-setting-up = Este permiso es válido ahora para el montaje
    .why = El evento aún no puede comenzar.
validity-valid = Este permiso es válido ahora
    .why = El lugar puede usarse hasta el fin indicado abajo.
validity-taking-down = Este permiso es válido ahora para el desmontaje
    .why = El evento ya ha terminado.
validity-between = Este permiso no es válido en este momento
    .why = Vale para varias fechas, y la próxima figura abajo.
validity-over = Este permiso ya no es válido
    .why = Su periodo ha terminado.
validity-revoked = Este permiso ha sido revocado
    .why = No es válido. La oficina de permisos lo ha dejado sin efecto.
validity-withdrawn = Este permiso ha sido retirado
    .why = No es válido. Su titular ha renunciado a él.
validity-unknown = Ningún permiso válido tiene este código
    .why = Si ha escrito la dirección, revísela. Si no, el documento ha sido sustituido o no lo expidió { $site }.

## Exports

bad-export-days = No se pueden usar estas fechas
    .why = Vuelva atrás e indique fechas como 2027-06-12. La primera no puede ser posterior a la última.

## Receipts

receipt = Recibo de { $reference }
    .open = Obtener el recibo
    .how = Imprima esta página o guárdela como PDF desde el menú del navegador.
    .vat = El total incluye { $vat } de IVA, el { $percent } % de { $net }.
    .no-vat = El total no incluye IVA.
    .vat-id = NIF-IVA: { $id }

no-receipt = No hay recibo que mostrar
    .why = Hay recibo cuando la factura está pagada, y hasta que se devuelva o se borre el expediente.
